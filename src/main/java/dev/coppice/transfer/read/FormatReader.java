package dev.coppice.transfer.read;

import dev.coppice.model.Column;
import dev.coppice.model.RowStream;
import dev.coppice.transfer.SourceFile;
import java.util.List;
import java.util.Map;

/** Reads the files of one format, once their columns are settled. */
interface FormatReader {
    List<Column> columns();

    /** @param wanted places in {@link #columns()} */
    RowStream rows(SourceFile file, List<Integer> wanted);

    /** The options under which the files read the same when {@link #columns()} is given as their schema. */
    default Map<String, String> detectedOptions() {
        return Map.of();
    }
}
