package dev.coppice.catalog.commit;

import dev.coppice.metadata.Revision;
import dev.coppice.metadata.Table;
import java.util.Optional;

/**
 * Swaps in a table whose rows were all written anew, in another layout or with other types. It conflicts with every
 * change that has made a new version.
 */
public record RewriteTable(Table base, Table rewritten) implements TableOperation {

    @Override
    public Revision.Kind kind() {
        return Revision.Kind.REWRITE;
    }

    @Override
    public Optional<Table> applyTo(Table current) {
        return current.version() == base.version() ? Optional.of(rewritten.withId(base.id())) : Optional.empty();
    }
}
