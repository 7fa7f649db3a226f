package dev.coppice.sql.analysis.scope;

import dev.coppice.sql.analysis.scope.Namespace.Entry;
import dev.coppice.sql.function.Coercions;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.plan.Assignment;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.plan.PlanColumn;
import dev.coppice.sql.plan.Rel;
import dev.coppice.type.ArrayType;
import dev.coppice.type.Type;
import java.util.List;
import java.util.stream.IntStream;

/**
 * An analyzed query is a plan, with what the text around it must know of its columns.
 *
 * @param columns the plan's columns, except that a literal stands for its column, since it coerces more freely
 * @param isValueTable whether its rows are the values of its one column, as after SELECT AS STRUCT
 */
public record AnalyzedQuery(Rel plan, List<Operand> columns, boolean isValueTable) {
    public static AnalyzedQuery of(Rel plan, boolean isValueTable) {
        return new AnalyzedQuery(plan, plan.columns().stream().map(Operand::of).toList(), isValueTable);
    }

    /** All that {@code SELECT *} would give. */
    public static AnalyzedQuery of(Relation relation) {
        return of(project(relation.plan(), relation.names().visible()), false);
    }

    private static Rel project(Rel plan, List<Entry> entries) {
        return new Rel.Project(
                plan,
                entries.stream()
                        .map(entry -> Assignment.of(entry.name(), entry.value()))
                        .toList());
    }

    /** The same columns from another plan. */
    public AnalyzedQuery withPlan(Rel changed) {
        return new AnalyzedQuery(changed, columns, isValueTable);
    }

    public List<String> names() {
        return plan.columns().stream().map(PlanColumn::name).toList();
    }

    /** As an item of a FROM clause. */
    public Relation as(String alias) {
        return new Relation(
                plan,
                isValueTable
                        ? Namespace.ofValue(plan.columns().get(0), alias)
                        : Namespace.ofColumns(plan.columns()).as(alias));
    }

    /** As a statement's result, where the fields of a value table's structs are columns. */
    public AnalyzedQuery flattened() {
        return isValueTable ? of(as("")) : this;
    }

    /** The plan with its columns in these types, to which they must coerce. */
    public Rel coercedTo(List<Type> types) {
        List<PlanColumn> own = plan.columns();
        if (own.stream().map(PlanColumn::type).toList().equals(types)) {
            return plan;
        }
        return new Rel.Project(
                plan,
                IntStream.range(0, own.size())
                        .mapToObj(i -> Assignment.of(own.get(i).name(), Coercions.coerce(columns.get(i), types.get(i))))
                        .toList());
    }

    /** Reads a value from the column that holds it, keeping the literals in it. */
    public static Operand stored(Operand written, Expr column) {
        if (written.expr() instanceof Literal) {
            return written;
        }
        if (written.form() != Operand.Form.CONSTRUCTOR) {
            return Operand.of(column);
        }
        List<Operand> parts = written.parts();
        if (written.type() instanceof ArrayType) {
            return isConstant(written) ? written : Operand.of(column);
        }
        return Operand.constructor(
                column,
                IntStream.range(0, parts.size())
                        .mapToObj(i -> stored(parts.get(i), new Expr.Field(column, i)))
                        .toList());
    }

    private static boolean isConstant(Operand operand) {
        return operand.form() == Operand.Form.CONSTRUCTOR
                ? operand.parts().stream().allMatch(AnalyzedQuery::isConstant)
                : operand.expr() instanceof Literal;
    }
}
