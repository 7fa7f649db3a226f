package dev.coppice.metadata;

import dev.coppice.common.id.TableId;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Declares a primary key, or with {@code references} a foreign key. As on BigQuery, neither is enforced. */
public record KeyConstraint(
        String name, List<Integer> columnIds, @Nullable TableId references, List<String> referencedColumns) {}
