package dev.coppice.session;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.id.RoutineId;
import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Routine;
import dev.coppice.metadata.Table;
import dev.coppice.sql.function.DefaultZone;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** Gathers all that a statement's answer depends on, besides its text and its parameters. */
public final class Dependencies {
    private final Map<TableId, Table> tables = new LinkedHashMap<>();

    private final Set<RoutineId> routines = new HashSet<>();
    private final List<Object> fingerprint = new ArrayList<>();
    private boolean repeatable = true;

    private record TableVersion(UUID key, long version, Set<String> deniedColumns, Set<String> pastRestrictions) {}

    Dependencies(DefaultZone zone) {
        fingerprint.add(zone);
    }

    void add(Table table, Set<String> deniedColumns) {
        Table earlier = tables.put(table.id(), table);
        if (earlier == null) {
            fingerprint.add(new TableVersion(table.key(), table.version(), deniedColumns, table.pastRestrictions()));
        } else if (!earlier.momentOr(Instant.MAX).equals(table.momentOr(Instant.MAX))) {
            throw CoppiceException.invalidQuery(
                    "If a 'FOR SYSTEM_TIME AS OF' expression is used, all references of a table should use the same"
                            + " TIMESTAMP value. The statement uses " + table.id() + " at two points in time.");
        }
        repeatable &= !(table.definition() instanceof Definition.External);
    }

    void add(Routine routine) {
        routines.add(routine.id());
        fingerprint.add(routine);
    }

    void markUnrepeatable() {
        repeatable = false;
    }

    /** All the tables and views, those inside views too. */
    public List<TableId> tables() {
        return List.copyOf(tables.keySet());
    }

    /** Whether it calls the routine, be it through a view or another routine. */
    public boolean calls(RoutineId routine) {
        return routines.contains(routine);
    }

    /** Equal for two runs only if they read the same things. Empty where a second run could differ all the same. */
    public Optional<List<Object>> fingerprint() {
        return repeatable ? Optional.of(List.copyOf(fingerprint)) : Optional.empty();
    }
}
