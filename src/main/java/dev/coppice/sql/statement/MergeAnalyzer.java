package dev.coppice.sql.statement;

import dev.coppice.metadata.Column;
import dev.coppice.metadata.EditFiles.Action;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.analysis.scope.Relation;
import dev.coppice.sql.function.library.Functions;
import dev.coppice.sql.grammar.GoogleSqlParser.MergeActionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.MergeClauseContext;
import dev.coppice.sql.grammar.GoogleSqlParser.MergeContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Conditions;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.Operator;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.sql.statement.Statement.Change;
import dev.coppice.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Turns MERGE into one join, each of whose rows takes the first WHEN clause that it meets. */
final class MergeAnalyzer {
    private final StatementAnalysis analysis;
    private final MergeContext node;
    private final Target target;
    private final Relation source;
    private final Namespace both;

    /** Which sides of the join a row has. */
    private enum Sides {
        BOTH,
        SOURCE_ONLY,
        TARGET_ONLY
    }

    private record Clause(Sides sides, Expr condition, Action action, List<Expr> values) {}

    MergeAnalyzer(StatementAnalysis analysis, MergeContext node) {
        this.analysis = analysis;
        this.node = node;
        this.target = Target.of(analysis, node.tablePath(), node.alias());
        this.source = analysis.queries().from(node.fromItem());
        this.both = Syntax.at(node.fromItem(), () -> target.relation().names().beside(source.names()));
    }

    Statement merge() {
        Expr on = analysis.queries().condition(node.expression(), both, "MERGE condition");
        List<Clause> clauses = node.mergeClause().stream().map(this::clause).toList();
        Assignment hasSource = Assignment.of("", Literal.TRUE);
        Rel candidates = new Rel.Filter(target.relation().plan(), mayTakePart(on, clauses));
        Rel joined =
                new Rel.Join(joinKind(clauses), candidates, Relation.extend(source.plan(), List.of(hasSource)), on);

        Assignment taken = Assignment.of(
                "",
                new Expr.Case(
                        null,
                        IntStream.range(0, clauses.size())
                                .mapToObj(i ->
                                        new Expr.Case.When(applies(clauses.get(i), hasSource.column()), Literal.of(i)))
                                .toList(),
                        Literal.nullOf(ScalarType.INT64)));
        Rel rows = new Rel.Filter(Relation.extend(joined, List.of(taken)), isPresent(taken.column()));
        Rel.Project changes = target.changes(
                rows,
                choose(taken.column(), clauses, clause -> Target.code(clause.action)),
                IntStream.range(0, target.oldValues().size())
                        .mapToObj(i -> choose(taken.column(), clauses, clause -> clause.values.get(i)))
                        .toList());
        boolean onlyInserts = clauses.stream().allMatch(clause -> clause.action == Action.INSERT);
        boolean updatesMatches =
                clauses.stream().anyMatch(clause -> clause.sides == Sides.BOTH && clause.action == Action.UPDATE);
        return new Change(
                "MERGE", target.table(), changes, onlyInserts ? changes : target.readingAll(changes), updatesMatches);
    }

    private Clause clause(MergeClauseContext clause) {
        Sides sides =
                clause.NOT() == null ? Sides.BOTH : clause.SOURCE() != null ? Sides.TARGET_ONLY : Sides.SOURCE_ONLY;
        Namespace names = switch (sides) {
            case BOTH -> both;
            case SOURCE_ONLY -> source.names();
            case TARGET_ONLY -> target.relation().names();
        };
        Expr condition = clause.expression() == null
                ? Literal.TRUE
                : analysis.queries().condition(clause.expression(), names, "WHEN clause");
        MergeActionContext action = clause.mergeAction();
        if ((action.INSERT() != null) != (sides == Sides.SOURCE_ONLY)) {
            throw Syntax.error(
                    action,
                    sides == Sides.SOURCE_ONLY
                            ? "Only INSERT is allowed for WHEN NOT MATCHED [BY TARGET] clause"
                            : "INSERT is only allowed for WHEN NOT MATCHED [BY TARGET] clause");
        }
        if (action.DELETE() != null) {
            return new Clause(sides, condition, Action.DELETE, target.noValues());
        }
        return action.UPDATE() != null
                ? new Clause(
                        sides,
                        condition,
                        Action.UPDATE,
                        new SetAnalyzer(analysis, target, names).newRow(action.setClause()))
                : new Clause(sides, condition, Action.INSERT, inserted(action));
    }

    private List<Expr> inserted(MergeActionContext action) {
        InsertAnalyzer inserts = new InsertAnalyzer(analysis);
        List<Column> columns = inserts.columns(target.table(), action.identifierList(), action);
        List<Expr> values = action.ROW() != null
                ? inserts.coerced(source.names().star(), columns, action)
                : inserts.values(action.valueRow(), target.table(), columns, source.names());
        return inserts.withDefaults(target.table(), columns, values);
    }

    private Expr applies(Clause clause, PlanColumn hasSource) {
        Expr sides = switch (clause.sides) {
            case BOTH -> Conditions.all(List.of(isPresent(target.row()), isPresent(hasSource)));
            case SOURCE_ONLY -> Operator.IS_NULL.test(target.row());
            case TARGET_ONLY -> Operator.IS_NULL.test(hasSource);
        };
        // Not AND, which could evaluate the condition on rows that it is not about, and fail.
        return Expr.Case.of(sides, clause.condition, Literal.FALSE);
    }

    /**
     * A filter that every target row passes if the statement's result depends on it. It lets an outer join be pruned by
     * what the WHEN clauses say of the target's partitioning and clustering columns.
     */
    private Expr mayTakePart(Expr on, List<Clause> clauses) {
        List<Expr> ways = new ArrayList<>();
        for (Clause clause : clauses) {
            List<Expr> needs = new ArrayList<>();
            if (clause.sides != Sides.TARGET_ONLY) {
                needs.addAll(Conditions.conjuncts(on));
            }
            if (clause.sides != Sides.SOURCE_ONLY) {
                needs.addAll(Conditions.conjuncts(clause.condition));
            }
            needs.removeIf(need -> need.contains(this::isUnknownBeforeJoin));
            if (needs.isEmpty()) {
                return Literal.TRUE;
            }
            ways.add(Conditions.all(needs));
        }
        return Conditions.any(ways.stream().distinct().toList());
    }

    private boolean isUnknownBeforeJoin(Expr part) {
        if (part instanceof PlanColumn column) {
            return target.scan()
                    .sourceOf(column)
                    .filter(stored -> target.table().layout().arrangesBy(stored))
                    .isEmpty();
        }
        return part instanceof Expr.Subquery || Functions.isVolatile(part);
    }

    private static Rel.Join.Kind joinKind(List<Clause> clauses) {
        boolean keepsTarget = clauses.stream().anyMatch(clause -> clause.sides == Sides.TARGET_ONLY);
        if (clauses.stream().anyMatch(clause -> clause.sides == Sides.SOURCE_ONLY)) {
            return keepsTarget ? Rel.Join.Kind.FULL : Rel.Join.Kind.RIGHT;
        }
        return keepsTarget ? Rel.Join.Kind.LEFT : Rel.Join.Kind.INNER;
    }

    /** What the clause that a row has taken says. */
    private static Expr choose(PlanColumn taken, List<Clause> clauses, Function<Clause, Expr> part) {
        Expr last = part.apply(clauses.get(clauses.size() - 1));
        return clauses.size() == 1
                ? last
                : new Expr.Case(
                        taken,
                        IntStream.range(0, clauses.size() - 1)
                                .mapToObj(i -> new Expr.Case.When(Literal.of(i), part.apply(clauses.get(i))))
                                .toList(),
                        last);
    }

    private static Expr isPresent(PlanColumn column) {
        return Operator.NOT.test(Operator.IS_NULL.test(column));
    }
}
