package dev.coppice.storage.scan;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.FileGroup;
import dev.coppice.storage.footer.FileSplit;
import java.util.List;
import java.util.Optional;

/** Holds some files' rows in a form that the engine reads faster than Parquet. */
public interface SplitCache {
    SplitCache NONE = (splits, columns) -> Optional.empty();

    /** A group with the rows of some splits, and perhaps others of their files that the scan's filters reject; and the other splits. */
    record Hit(FileGroup group, List<FileSplit> missed) {}

    /** The splits are of files with one schema, and the columns are some of it. */
    Optional<Hit> find(List<FileSplit> splits, List<Column> columns);
}
