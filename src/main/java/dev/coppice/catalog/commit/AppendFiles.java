package dev.coppice.catalog.commit;

import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Table;
import java.util.List;
import java.util.Optional;

/** Adds files to a table. It conflicts with no change to the table's rows, columns or options. */
public record AppendFiles(Table base, List<DataFile> added) implements TableOperation {

    @Override
    public Optional<Table> applyTo(Table current) {
        return Optional.of(current.replacingFiles(List.of(), added));
    }
}
