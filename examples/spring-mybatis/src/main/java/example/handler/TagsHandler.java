package example.handler;

import example.model.Tags;
import java.sql.CallableStatement;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.apache.ibatis.type.BaseTypeHandler;
import org.apache.ibatis.type.JdbcType;

/** Keeps tags in one column. MyBatis finds it by scanning its package. */
public class TagsHandler extends BaseTypeHandler<Tags> {
  @Override
  public void setNonNullParameter(PreparedStatement statement, int index, Tags tags, JdbcType type) throws SQLException {
    statement.setString(index, String.join(",", tags.names()));
  }

  @Override
  public Tags getNullableResult(ResultSet row, String column) throws SQLException {
    return getNullableResult(row, row.findColumn(column));
  }

  @Override
  public Tags getNullableResult(ResultSet row, int column) throws SQLException {
    return parse(row.getString(column));
  }

  @Override
  public Tags getNullableResult(CallableStatement call, int column) throws SQLException {
    return parse(call.getString(column));
  }

  private static Tags parse(String text) {
    return text == null ? null : new Tags(List.of(text.split(",")));
  }
}
