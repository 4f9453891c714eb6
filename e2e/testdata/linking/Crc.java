import java.util.zip.CRC32;

public final class Crc {
  public static void main(String[] args) {
    var crc = new CRC32();
    crc.update(new byte[] {'a'});
    System.out.println("crc " + crc.getValue());
  }
}
