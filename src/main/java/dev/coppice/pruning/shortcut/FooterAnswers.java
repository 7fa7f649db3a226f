package dev.coppice.pruning.shortcut;

import dev.coppice.common.id.TableId;
import dev.coppice.metadata.Column;
import dev.coppice.metadata.Definition;
import dev.coppice.metadata.Schema;
import dev.coppice.metadata.Statistics;
import dev.coppice.metadata.Table;
import dev.coppice.pruning.KeptFile;
import dev.coppice.pruning.Shortcut;
import dev.coppice.sql.optimizer.Substitution;
import dev.coppice.sql.plan.AggregateCall;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import dev.coppice.vector.RowStream;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes COUNT, MIN and MAX from the footer of each file or block whose rows all pass the filters and fall in one group.
 * The other blocks are still read, and the engine puts the two together.
 */
final class FooterAnswers {
    /** More rows than this reach the engine faster as a table than as literals. */
    private static final int MAX_LITERAL_ROWS = 200;

    private final List<Grain> grains;
    private final List<Measure> measures;
    /** For each group, a sample of each grain's column and then each measure. */
    private final Map<List<@Nullable Object>, List<@Nullable Object>> groups = new LinkedHashMap<>();

    private FooterAnswers(List<Grain> grains, List<Measure> measures) {
        this.grains = grains;
        this.measures = measures;
    }

    /** A plan in place of the aggregate, if footers answer for at least half of its rows. */
    static Optional<Rel> of(Rel.Aggregate aggregate, Readings readings) {
        Projected input = Projected.of(aggregate.input());
        if (!(input.source() instanceof Scan scan)
                || !readings.knows(scan)
                || !aggregate.groupingSets().isEmpty()) {
            return Optional.empty();
        }
        List<Measure> measures = aggregate.calls().stream()
                .flatMap(call -> Measure.of(call, input).stream())
                .toList();
        List<Expr> keys = aggregate.keys().stream()
                .flatMap(key -> input.restate(key.value()).stream())
                .toList();
        if (measures.size() < aggregate.calls().size()
                || keys.size() < aggregate.keys().size()) {
            return Optional.empty();
        }
        return Grain.of(keys, input).flatMap(grains -> {
            FooterAnswers answers = new FooterAnswers(grains, measures);
            List<KeptFile> files = readings.files(scan);
            List<KeptFile> edges = files.stream()
                    .map(answers::take)
                    .filter(file -> !file.blocks().isEmpty())
                    .toList();
            if (answers.groups.isEmpty() || KeptFile.rowCount(edges) * 2 > KeptFile.rowCount(files)) {
                return Optional.empty();
            }
            readings.narrow(scan, edges, Shortcut.FOOTERS);
            if (edges.isEmpty() && keys.isEmpty()) {
                return Optional.of(answers.literals(aggregate.columns()));
            }
            return Optional.of(
                    answers.combine(aggregate, keys, edges.isEmpty() ? answers.known() : answers.with(scan)));
        });
    }

    /** Takes what the file's footer knows, and returns the blocks that must still be read. */
    private KeptFile take(KeptFile file) {
        if (file.isWhole() && take(file.footer())) {
            return file.only(new BitSet());
        }
        BitSet rest = (BitSet) file.blocks().clone();
        file.whole().stream()
                .filter(block -> take(file.footer().blocks().get(block)))
                .forEach(rest::clear);
        return file.only(rest);
    }

    private boolean take(Statistics run) {
        if (!grains.stream().allMatch(grain -> grain.isUniform(run))
                || !measures.stream().allMatch(measure -> measure.isKnown(run))) {
            return false;
        }
        List<@Nullable Object> group = new ArrayList<>();
        List<@Nullable Object> row = new ArrayList<>();
        for (Grain grain : grains) {
            Object sample = grain.sample(run);
            group.add(sample == null ? null : grain.group(sample));
            row.add(sample);
        }
        List<@Nullable Object> earlier = groups.put(group, row);
        for (Measure measure : measures) {
            row.add(measure.combine(earlier == null ? null : earlier.get(row.size()), measure.of(run)));
        }
        return true;
    }

    private List<Expr> ofRow() {
        return Stream.concat(
                        grains.stream().map(grain -> grain.binding().column()),
                        measures.stream().map(Measure::ofRow))
                .toList();
    }

    private List<PlanColumn> freshColumns() {
        return ofRow().stream().map(value -> PlanColumn.fresh("", value.type())).toList();
    }

    private Rel known() {
        List<PlanColumn> columns = freshColumns();
        List<List<@Nullable Object>> rows = List.copyOf(groups.values());
        if (rows.size() <= MAX_LITERAL_ROWS) {
            return literals(columns);
        }
        Schema schema = Schema.of(columns.stream()
                .map(column -> Column.of(0, "c" + column.id(), column.type()))
                .toList());
        Definition definition = Definition.Computed.of(schema, () -> RowStream.of(schema.types(), rows));
        return Scan.of(Table.of(new TableId("", "", "footers"), definition, schema), schema.columns());
    }

    private Rel literals(List<PlanColumn> columns) {
        return new Rel.Values(
                columns,
                groups.values().stream()
                        .map(row -> IntStream.range(0, row.size())
                                .<Expr>mapToObj(i -> new Literal(columns.get(i).type(), row.get(i)))
                                .toList())
                        .toList());
    }

    private Rel with(Scan edges) {
        Rel read = new Rel.Project(
                edges, ofRow().stream().map(value -> Assignment.of("", value)).toList());
        return new Rel.SetOperation(Rel.SetOperation.Kind.UNION_ALL, List.of(known(), read), freshColumns());
    }

    private Rel combine(Rel.Aggregate original, List<Expr> keys, Rel parts) {
        List<PlanColumn> columns = parts.columns();
        Substitution samples = Substitution.byPlace(
                grains.stream().map(grain -> grain.binding().column()).toList(), columns);
        List<Assignment> grouping = new ArrayList<>();
        List<AggregateCall> calls = new ArrayList<>();
        List<Assignment> results = new ArrayList<>();
        for (int i = 0; i < keys.size(); i++) {
            PlanColumn key = original.keys().get(i).column();
            grouping.add(new Assignment(key, samples.apply(keys.get(i))));
            results.add(Assignment.keep(key));
        }
        for (int i = 0; i < measures.size(); i++) {
            calls.add(measures.get(i).combining(columns.get(grains.size() + i)));
            results.add(measures.get(i).finish(calls.get(i).column()));
        }
        return new Rel.Project(new Rel.Aggregate(parts, grouping, List.of(), calls), results);
    }
}
