create table if not exists product (code text primary key, name text not null, price numeric(8, 2) not null, tags text);
create table if not exists purchase (id bigserial primary key, customer text not null, state text not null, placed_on date not null);
create table if not exists line (purchase bigint references purchase, product text references product, quantity integer not null);
