package dev.coppice.pruning;

import com.google.common.collect.Lists;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.plan.Scan;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** This pass finds the fields of struct columns that a plan reads, by following each reader back to its scan. */
public final class ReferencedFields {
    private static final List<Integer> WHOLE = List.of();

    private final Map<Long, Set<List<Integer>>> paths = new HashMap<>();

    public ReferencedFields(Rel plan) {
        List<Rel> nodes = plan.nodes();
        boolean hasStructs = nodes.stream()
                .filter(Scan.class::isInstance)
                .map(Scan.class::cast)
                .flatMap(scan -> scan.bindings().stream())
                .anyMatch(binding -> !binding.source().fields().isEmpty());
        if (hasStructs || nodes.stream().anyMatch(ReferencedFields::gathersStructs)) {
            readAll(plan.columns());
            Lists.reverse(nodes).forEach(this::visit);
        }
    }

    private static boolean gathersStructs(Rel node) {
        return node instanceof Rel.Aggregate && node.expressions().stream().anyMatch(Expr.MakeStruct.class::isInstance);
    }

    /** What the scan is billed for. Pseudo columns are free. */
    List<Leaf> leavesOf(Scan scan) {
        return scan.bindings().stream()
                .filter(binding -> !binding.source().isPseudo())
                .flatMap(binding ->
                        pathsOf(binding.column()).stream().flatMap(path -> Leaf.under(binding.source(), path)))
                .distinct()
                .toList();
    }

    /** The field indexes that lead to each part that is read, through arrays too. An empty path is the whole column. */
    public List<List<Integer>> pathsOf(PlanColumn column) {
        return List.copyOf(paths.getOrDefault(column.id(), Set.of(WHOLE)));
    }

    /** The rest of those paths that lead into a field. None of them may be empty. */
    public static List<List<Integer>> within(List<List<Integer>> paths, int field) {
        return paths.stream()
                .filter(path -> path.get(0) == field)
                .map(path -> path.subList(1, path.size()))
                .toList();
    }

    private void visit(Rel node) {
        if (node instanceof Rel.Project project) {
            project.assignments().forEach(assignment -> pass(assignment.column(), assignment.value()));
        } else if (node instanceof Rel.Shared reader) {
            visit(reader.asProject());
        } else if (node instanceof Rel.Unnest unnest) {
            read(unnest.condition(), WHOLE);
            pass(unnest.element(), unnest.array());
        } else if (node instanceof Rel.SetOperation union && union.kind() == Rel.SetOperation.Kind.UNION_ALL) {
            for (Rel operand : union.operands()) {
                List<PlanColumn> columns = operand.columns();
                IntStream.range(0, columns.size())
                        .forEach(i -> pass(union.columns().get(i), columns.get(i)));
            }
        } else if (node instanceof Rel.SetOperation || node instanceof Rel.Recursive) {
            node.inputs().forEach(input -> readAll(input.columns()));
        } else {
            readAll(node.expressions());
        }
    }

    private void pass(PlanColumn column, Expr value) {
        pathsOf(column).forEach(path -> read(value, path));
    }

    private void readAll(List<? extends Expr> expressions) {
        expressions.forEach(expression -> read(expression, WHOLE));
    }

    private void read(Expr expression, List<Integer> path) {
        if (expression instanceof PlanColumn column) {
            paths.computeIfAbsent(column.id(), id -> new HashSet<>()).add(path);
        } else if (expression instanceof Expr.Field field) {
            read(
                    field.struct(),
                    Stream.concat(Stream.of(field.index()), path.stream()).toList());
        } else if (expression instanceof Expr.MakeStruct struct && !path.isEmpty()) {
            read(struct.fields().get(path.get(0)), path.subList(1, path.size()));
        } else if (expression instanceof Expr.Call call
                && (call.is(Operator.ARRAY_OFFSET) || call.is(Operator.ARRAY_ORDINAL))) {
            read(call.argument(0), path);
            read(call.argument(1), WHOLE);
        } else {
            if (expression instanceof Expr.Subquery subquery && subquery.kind() != Expr.Subquery.Kind.EXISTS) {
                readAll(subquery.plan().columns());
            }
            readAll(expression.children());
        }
    }
}
