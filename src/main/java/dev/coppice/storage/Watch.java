package dev.coppice.storage;

import dev.coppice.model.CoppiceException;
import dev.coppice.model.DataFile;
import dev.coppice.model.Reason;
import java.util.LinkedHashMap;
import java.util.Map;

/** Notices changes to files while an engine reads them, after their bytes were checked. */
final class Watch {
    private final Footers footers;
    private final Map<DataFile, Stamp> stamps = new LinkedHashMap<>();

    Watch(Footers footers) {
        this.footers = footers;
    }

    void add(DataFile file, Stamp beforeCheck) {
        stamps.putIfAbsent(file, beforeCheck);
    }

    /** A file that is whole now may not have been meanwhile, so any change fails the reading. */
    void checkUnchanged() {
        stamps.forEach((file, then) -> {
            if (!footers.stamp(file).equals(then)) {
                footers.check(file);
                throw changed(file.path());
            }
        });
    }

    static CoppiceException changed(Object file) {
        return new CoppiceException(
                Reason.INTERNAL_ERROR, "Another program touched the file " + file + " while it was read. Try again.");
    }
}
