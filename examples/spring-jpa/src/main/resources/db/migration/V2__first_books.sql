insert into author (name) values ('Brontë');
insert into book (version, title, genre, price, published, author_id) values (0, 'Jane Eyre', 'NOVEL', 9.50, '1847-10-19', 1);
