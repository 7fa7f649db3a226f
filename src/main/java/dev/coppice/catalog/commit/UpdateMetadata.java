package dev.coppice.catalog.commit;

import dev.coppice.metadata.Revision;
import dev.coppice.metadata.Table;
import java.util.Optional;

/**
 * Gives a table the definition, schema, layout and options of {@code changed}, and keeps its latest files. It conflicts
 * with any other change to those four, and with none to the rows.
 */
public record UpdateMetadata(Table base, Table changed) implements TableOperation {

    @Override
    public Revision.Kind kind() {
        return Revision.Kind.ALTER;
    }

    @Override
    public Optional<Table> applyTo(Table current) {
        return withMetadataOf(base, current).equals(current)
                ? Optional.of(withMetadataOf(changed, current))
                : Optional.empty();
    }

    private static Table withMetadataOf(Table source, Table table) {
        return new Table(
                table.id(),
                table.key(),
                table.version(),
                table.created(),
                table.modified(),
                source.definition(),
                source.schema(),
                source.layout(),
                source.options(),
                table.files());
    }
}
