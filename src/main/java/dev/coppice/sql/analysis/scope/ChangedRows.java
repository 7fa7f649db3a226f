package dev.coppice.sql.analysis.scope;

import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.RowChanges;
import dev.coppice.metadata.Table;
import java.time.Instant;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Answers a {@link ChangeRequest} with the columns to show, and the files that hold the rows. */
public record ChangedRows(List<Column> columns, List<Era> eras) {

    /**
     * An era is a run of commits whose files one version of the table can read. The files are those of {@link RowChanges},
     * each with the time of every commit that lists it.
     *
     * @param table that version, without files
     * @param sources by a shown column's place, the table's column for it, if there is one
     */
    public record Era(
            Table table,
            Map<Integer, Column> sources,
            ListMultimap<DataFile, Instant> inserted,
            ListMultimap<DataFile, Instant> deleted,
            ListMultimap<DataFile, Instant> edits,
            Set<DataFile> edited) {

        /** With no files yet. */
        public Era(Table table, Map<Integer, Column> sources) {
            this(
                    table,
                    sources,
                    LinkedListMultimap.create(),
                    LinkedListMultimap.create(),
                    LinkedListMultimap.create(),
                    new LinkedHashSet<>());
        }
    }
}
