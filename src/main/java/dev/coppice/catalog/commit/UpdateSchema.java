package dev.coppice.catalog.commit;

import dev.coppice.metadata.Layout;
import dev.coppice.metadata.Revision;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Table;
import java.util.Optional;

/**
 * Gives a table the schema that a load or a query has written its files in, with the layout in that schema's column ids.
 * It conflicts only with a change to a different schema, so writers that add the same column all succeed.
 */
public record UpdateSchema(Table base, Schema schema, Layout layout) implements TableOperation {

    @Override
    public Revision.Kind kind() {
        return Revision.Kind.ALTER;
    }

    @Override
    public Optional<Table> applyTo(Table current) {
        return current.schema().equals(base.schema()) || current.schema().equals(schema)
                ? Optional.of(current.withSchema(schema).withLayout(layout))
                : Optional.empty();
    }
}
