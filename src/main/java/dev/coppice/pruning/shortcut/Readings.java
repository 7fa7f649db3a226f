package dev.coppice.pruning.shortcut;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.coppice.metadata.Table;
import dev.coppice.pruning.KeptFile;
import dev.coppice.pruning.Reading;
import dev.coppice.pruning.ScanPruning;
import dev.coppice.pruning.Shortcut;
import dev.coppice.sql.function.SqlFunction.Trait;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.optimizer.Traits;
import dev.coppice.sql.optimizer.UnusedColumns;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What each scan reads while a plan is rewritten. Rewrites make new scans, and two scans may be equal, so each one's
 * table gets a key of its own to be known by.
 */
final class Readings {
    /** A scan that is less work than this takes no longer than a probe. */
    static final long WORK_OF_A_PROBE = 100_000;

    private static final long WORK_OF_A_FILE = 2_000;

    private final Probe probe;
    private final Map<UUID, Reading> readings = new HashMap<>();
    private final Map<UUID, ScanPruning> origins = new HashMap<>();

    Readings(Probe probe) {
        this.probe = probe;
    }

    Scan start(Scan original, ScanPruning pruning) {
        Scan scan = add(original, new Reading(pruning.matching(), List.of()));
        origins.put(scan.table().key(), pruning);
        return scan;
    }

    /** A copy of the scan that reads other blocks. */
    Scan add(Scan scan, Reading reading) {
        Table table = scan.table();
        UUID key = new UUID(0, readings.size());
        readings.put(key, reading);
        return new Scan(
                new Table(
                        table.id(),
                        key,
                        table.version(),
                        table.created(),
                        table.modified(),
                        table.definition(),
                        table.schema(),
                        table.layout(),
                        table.options(),
                        table.files()),
                scan.bindings(),
                scan.filters());
    }

    boolean knows(Scan scan) {
        return readings.containsKey(scan.table().key());
    }

    Reading of(Scan scan) {
        return requireNonNull(readings.get(scan.table().key()));
    }

    List<KeptFile> files(Scan scan) {
        return of(scan).files();
    }

    ScanPruning origin(Scan scan) {
        return requireNonNull(origins.get(scan.table().key()));
    }

    void narrow(Scan scan, List<KeptFile> fewer, Shortcut reason) {
        readings.put(scan.table().key(), of(scan).narrowed(fewer, reason));
    }

    /** Those that a shortcut changed, by the scans that the plan began with. */
    Map<ScanPruning, Reading> byOrigin() {
        Map<ScanPruning, Reading> result = new HashMap<>();
        origins.forEach((key, origin) -> result.put(origin, requireNonNull(readings.get(key))));
        result.values().removeIf(reading -> reading.shortcuts().isEmpty());
        return result;
    }

    /** The work of reading for a plan's scans, counted in rows. */
    long work(Rel plan) {
        return plan.scans().stream()
                .filter(this::knows)
                .mapToLong(scan -> work(files(scan)))
                .sum();
    }

    static long work(List<KeptFile> files) {
        return KeptFile.rowCount(files) + files.size() * WORK_OF_A_FILE;
    }

    /** The values of a plan's first column. */
    Optional<List<@Nullable Object>> probe(Rel plan) {
        return rows(plan)
                .map(rows -> Lists.<List<@Nullable Object>, @Nullable Object>transform(rows, row -> row.get(0)));
    }

    Optional<List<List<@Nullable Object>>> rows(Rel plan) {
        return probe.rows(UnusedColumns.drop(plan), this::of);
    }

    /** Whether a part of the plan can run alone, and will give the same rows when the query runs it again. */
    boolean isRepeatable(Rel part) {
        List<Rel> nodes = part.nodes();
        Set<PlanColumn> defined =
                nodes.stream().flatMap(node -> node.columns().stream()).collect(Collectors.toSet());
        return nodes.stream().allMatch(this::isRepeatableStep)
                && nodes.stream()
                        .flatMap(node -> node.expressions().stream())
                        .noneMatch(expression -> expression.contains(node -> Functions.isVolatile(node)
                                || (node instanceof Expr.Subquery subquery
                                        && subquery.kind() == Expr.Subquery.Kind.ARRAY)
                                || (node instanceof PlanColumn column && !defined.contains(column))));
    }

    private boolean isRepeatableStep(Rel node) {
        if (node instanceof Scan scan) {
            return knows(scan);
        }
        if (node instanceof Rel.Aggregate aggregate) {
            return aggregate.keys().stream()
                            .allMatch(key -> Traits.equalMeansSame(key.column().type()))
                    && aggregate.calls().stream()
                            .allMatch(call -> Functions.is(call, Trait.ORDER_INSENSITIVE)
                                    && Traits.equalMeansSame(call.column().type()));
        }
        return !(node instanceof Rel.Limit
                || node instanceof Rel.Sample
                || node instanceof Rel.Window
                || node instanceof Rel.Previous);
    }
}
