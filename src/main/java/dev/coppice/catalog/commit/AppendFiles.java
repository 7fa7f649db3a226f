package dev.coppice.catalog.commit;

import dev.coppice.metadata.DataFile;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.RowChanges;
import dev.coppice.metadata.Table;
import java.util.List;
import java.util.Optional;

/** Adds files to a table. It conflicts only with the loss of a column that it wrote. */
public record AppendFiles(Table base, List<DataFile> added) implements TableOperation {

    @Override
    public Revision.Kind kind() {
        return Revision.Kind.APPEND;
    }

    @Override
    public RowChanges rowChanges(Table current) {
        return RowChanges.ofFiles(List.of(), added);
    }

    @Override
    public Optional<Table> applyTo(Table current) {
        return keepsColumns(current) ? Optional.of(current.replacingFiles(List.of(), added)) : Optional.empty();
    }
}
