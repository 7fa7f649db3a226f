package dev.coppice.storage;

import dev.coppice.model.CoppiceException;
import dev.coppice.model.DataFile;
import dev.coppice.model.Reason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;

/** Notices changes to files while an engine reads them, after their bytes were checked. */
final class Watch {
    private final Footers footers;
    private final Map<DataFile, Stamp> stamps = new LinkedHashMap<>();
    private final Map<Path, Written> slices = new LinkedHashMap<>();

    private record Written(Stamp stamp, int checksum) {}

    Watch(Footers footers) {
        this.footers = footers;
    }

    void add(DataFile file, Stamp beforeCheck) {
        stamps.putIfAbsent(file, beforeCheck);
    }

    /** @param checksum the CRC32C of all that was written to it */
    void addSlice(Path slice, int checksum) throws IOException {
        slices.put(slice, new Written(Stamp.of(slice), checksum));
    }

    /** A file that was written to fails the reading even if it is whole now, as it may not have been meanwhile. */
    void checkUnchanged() {
        stamps.replaceAll(this::check);
        slices.replaceAll(Watch::checkSlice);
    }

    private Stamp check(DataFile file, Stamp then) {
        Stamp now = footers.stamp(file);
        if (!now.equals(then)) {
            footers.check(file);
            if (now.showsWriteSince(then)) {
                throw changed(file.path());
            }
        }
        return now;
    }

    private static Written checkSlice(Path slice, Written then) {
        try {
            Stamp now = Stamp.of(slice);
            if (!now.equals(then.stamp) && (now.showsWriteSince(then.stamp) || checksum(slice, now) != then.checksum)) {
                throw changed(slice.getFileName());
            }
            return new Written(now, then.checksum);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static int checksum(Path slice, Stamp stamp) throws IOException {
        try (ChecksumReader reader = new ChecksumReader(slice, bytes -> {})) {
            reader.select(0, stamp.size());
            return reader.upTo(stamp.size());
        }
    }

    private static CoppiceException changed(Object file) {
        return new CoppiceException(
                Reason.INTERNAL_ERROR, "Another program modified the file " + file + " while it was read. Try again.");
    }
}
