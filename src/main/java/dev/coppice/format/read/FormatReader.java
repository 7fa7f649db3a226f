package dev.coppice.format.read;

import dev.coppice.bucket.SourceFile;
import dev.coppice.metadata.Column;
import dev.coppice.vector.RowStream;
import java.util.List;
import java.util.Map;

/** Reads the files of one format, once their columns are settled. */
public interface FormatReader {
    List<Column> columns();

    /** @param wanted places in {@link #columns()} */
    RowStream rows(SourceFile file, List<Integer> wanted);

    /** The options under which the files read the same when {@link #columns()} is given as their schema. */
    default Map<String, String> detectedOptions() {
        return Map.of();
    }
}
