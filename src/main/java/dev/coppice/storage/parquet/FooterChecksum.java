package dev.coppice.storage.parquet;

import dev.coppice.metadata.DataFile;
import dev.coppice.storage.file.DamagedFileException;
import dev.coppice.storage.file.Location;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.apache.hadoop.fs.FSDataInputStream;

/**
 * A footer checksum holds the length and checksum of a file's tail: its page indexes and its footer, which in turn
 * holds the checksum of all that comes before. The footer checksum is part of the file's name, so the catalog vouches
 * for every byte.
 */
public record FooterChecksum(int tailLength, long tailChecksum) {
    /** The footer's key for the checksum of everything before the tail. */
    public static final String BODY_CHECKSUM = "coppice.crc32c";

    private static final Pattern NAME = Pattern.compile("/\\d+-(\\d+)-(\\p{XDigit}+)\\.parquet$");

    public static FooterChecksum of(byte[] tail) {
        CRC32C checksum = new CRC32C();
        checksum.update(tail);
        return new FooterChecksum(tail.length, checksum.getValue());
    }

    public static FooterChecksum of(DataFile file) {
        Matcher name = NAME.matcher(file.path());
        if (!name.find()) {
            throw new DamagedFileException(file, "is not one that Coppice wrote");
        }
        return new FooterChecksum(Integer.parseInt(name.group(1)), Long.parseLong(name.group(2), 16));
    }

    public String fileName(int number) {
        return number + "-" + tailLength + "-" + Long.toHexString(tailChecksum) + ".parquet";
    }

    /** Throws unless the file has its length, and this footer checksum. */
    public byte[] readTail(DataFile file, Location location) {
        try (FSDataInputStream in = location.open()) {
            long length = location.length();
            if (length != file.physicalBytes()) {
                throw new DamagedFileException(file, "has " + length + " bytes instead of " + file.physicalBytes());
            }
            byte[] tail = new byte[tailLength];
            in.readFully(length - tail.length, tail);
            DamagedFileException.checkUnaltered(file, of(tail).equals(this));
            return tail;
        } catch (IOException e) {
            throw DamagedFileException.unreadable(file, location, e);
        }
    }
}
