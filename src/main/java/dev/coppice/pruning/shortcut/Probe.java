package dev.coppice.pruning.shortcut;

import dev.coppice.pruning.Reading;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A probe runs a small plan ahead of a query, to learn which of the query's blocks matter. */
@FunctionalInterface
public interface Probe {
    /** For a query that is only explained. */
    Probe NONE = (plan, readings) -> Optional.empty();

    /** The plan's rows, or nothing if it failed or may not be run. The query itself will report any failure. */
    Optional<List<List<@Nullable Object>>> rows(Rel plan, Function<Scan, Reading> readings);
}
