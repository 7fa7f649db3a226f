package dev.coppice.catalog.commit;

import dev.coppice.metadata.Revision;
import dev.coppice.metadata.RowChanges;
import dev.coppice.metadata.Table;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Describes a change to one table, as a value that the catalog validates against the latest version and then applies to
 * it. An operation can be committed by itself, or given to {@link Draft#apply} as part of a larger commit.
 */
public sealed interface TableOperation extends Consumer<Draft>
        permits AppendFiles,
                OverwriteFiles,
                ReplacePartitions,
                RewriteFiles,
                RewriteTable,
                UpdateMetadata,
                UpdateSchema {

    /** The version that the writer read. For a table that it meant to create, this is the table as it would have made it. */
    Table base();

    /** The latest version with this change, or empty if the two conflict. Call it only if {@link #isFor} that table. */
    Optional<Table> applyTo(Table current);

    Revision.Kind kind();

    /** What it does to the rows of the latest version. */
    default RowChanges rowChanges(Table current) {
        return RowChanges.NONE;
    }

    /**
     * Whether this is still the table that the writer knew, partitioned as it was. A writer that meant to create it joins
     * one that another has created meanwhile, if the two are alike.
     */
    default boolean isFor(Table current) {
        Table base = base();
        boolean same = base.version() == 0
                ? current.definition().isWritable() && current.schema().equals(base.schema())
                : current.key().equals(base.key());
        return same
                && Objects.equals(current.layout().partitioning(), base.layout().partitioning());
    }

    /** Whether files written for the base suit this version, whose schema another may have replaced or restored. */
    default boolean keepsColumns(Table current) {
        return base().schema().suits(current.schema());
    }

    @Override
    default void accept(Draft draft) {
        draft.apply(this);
    }
}
