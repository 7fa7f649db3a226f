package dev.coppice.storage.scan;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Reason;
import dev.coppice.metadata.DataFile;
import dev.coppice.storage.file.ChecksumReader;
import dev.coppice.storage.file.FileStamp;
import dev.coppice.storage.file.Location;
import dev.coppice.storage.footer.FooterStore;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.LinkedHashMap;
import java.util.Map;

/** Notices changes to files while an engine reads them, after their bytes were checked. */
public final class FileWatch {
    private final FooterStore footers;
    private final Map<DataFile, FileStamp> stamps = new LinkedHashMap<>();
    private final Map<Location, Written> slices = new LinkedHashMap<>();

    private record Written(FileStamp stamp, int checksum) {}

    public FileWatch(FooterStore footers) {
        this.footers = footers;
    }

    public void add(DataFile file, FileStamp beforeCheck) {
        stamps.putIfAbsent(file, beforeCheck);
    }

    /** @param checksum the CRC32C of all that was written to it */
    void addSlice(Location slice, int checksum) throws IOException {
        slices.put(slice, new Written(slice.io().disk().stamp(slice), checksum));
    }

    /** A file that was written to fails the reading even if it is whole now, as it may not have been meanwhile. */
    public void checkUnchanged() {
        stamps.replaceAll(this::check);
        slices.replaceAll(FileWatch::checkSlice);
    }

    private FileStamp check(DataFile file, FileStamp then) {
        FileStamp now = footers.stamp(file);
        if (!now.equals(then)) {
            footers.check(file);
            if (now.showsWriteSince(then)) {
                throw changed(file.path());
            }
        }
        return now;
    }

    private static Written checkSlice(Location slice, Written then) {
        try {
            FileStamp now = slice.io().disk().stamp(slice);
            if (!now.equals(then.stamp) && (now.showsWriteSince(then.stamp) || checksum(slice, now) != then.checksum)) {
                throw changed(slice.name());
            }
            return new Written(now, then.checksum);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int checksum(Location slice, FileStamp stamp) throws IOException {
        try (ChecksumReader reader = new ChecksumReader(slice, bytes -> {})) {
            reader.select(0, stamp.size());
            return reader.upTo(stamp.size());
        }
    }

    private static CoppiceException changed(String file) {
        return new CoppiceException(
                Reason.INTERNAL_ERROR, "Another program modified the file " + file + " while it was read. Try again.");
    }
}
