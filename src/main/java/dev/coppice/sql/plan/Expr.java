package dev.coppice.sql.plan;

import dev.coppice.type.ArrayType;
import dev.coppice.type.ScalarType;
import dev.coppice.type.StructType;
import dev.coppice.type.Type;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Describes how a plan computes a value of a known type. Every coercion in an expression is an explicit {@link Cast}.
 */
public sealed interface Expr
        permits PlanColumn,
                Expr.Literal,
                Expr.Call,
                Expr.Cast,
                Expr.Case,
                Expr.MakeArray,
                Expr.MakeStruct,
                Expr.Field,
                Expr.Subquery {

    Type type();

    /** This node over changed children. A subquery's plan is not among them. */
    Expr mapChildren(UnaryOperator<Expr> change);

    default List<Expr> children() {
        List<Expr> children = new ArrayList<>();
        mapChildren(child -> {
            children.add(child);
            return child;
        });
        return children;
    }

    /** Whether this node or one below it passes the test, outside subqueries' plans. */
    default boolean contains(Predicate<Expr> test) {
        if (test.test(this)) {
            return true;
        }
        for (Expr child : children()) {
            if (child.contains(test)) {
                return true;
            }
        }
        return false;
    }

    /** Changes every node from the leaves up, outside subqueries' plans. */
    default Expr rewrite(UnaryOperator<Expr> change) {
        return change.apply(mapChildren(child -> child.rewrite(change)));
    }

    private static List<Expr> mapAll(List<Expr> expressions, UnaryOperator<Expr> change) {
        // Every pass comes here for every node, and a stream costs more than the rest of the step.
        List<Expr> changed = new ArrayList<>(expressions);
        changed.replaceAll(change);
        return List.copyOf(changed);
    }

    /** A value in the Java class of its type. A date part, or another keyword argument, is a STRING of its name. */
    record Literal(Type type, @Nullable Object value) implements Expr {
        public static final Literal TRUE = new Literal(ScalarType.BOOL, true);
        public static final Literal FALSE = new Literal(ScalarType.BOOL, false);

        public static Literal of(long value) {
            return new Literal(ScalarType.INT64, value);
        }

        public static Literal of(String value) {
            return new Literal(ScalarType.STRING, value);
        }

        public static Literal nullOf(Type type) {
            return new Literal(type, null);
        }

        @Override
        public Expr mapChildren(UnaryOperator<Expr> change) {
            return this;
        }
    }

    /**
     * A scalar function or an {@link Operator}. Its arguments have exactly the types of one of its signatures.
     *
     * @param function the declared, upper-case name
     * @param safe whether the function's own errors become NULL, as under the {@code SAFE.} prefix
     */
    record Call(String function, List<Expr> arguments, Type type, boolean safe) implements Expr {

        public Call(String function, List<Expr> arguments, Type type) {
            this(function, arguments, type, false);
        }

        public boolean is(Operator operator) {
            return function.equals(operator.function());
        }

        public Expr argument(int index) {
            return arguments.get(index);
        }

        @Override
        public List<Expr> children() {
            return arguments;
        }

        @Override
        public Expr mapChildren(UnaryOperator<Expr> change) {
            return new Call(function, mapAll(arguments, change), type, safe);
        }
    }

    record Cast(Expr operand, Type type, boolean safe) implements Expr {

        /** The operand as this type, with no node where it has the type already. */
        public static Expr to(Type type, Expr operand) {
            return operand.type().equals(type) ? operand : new Cast(operand, type, false);
        }

        @Override
        public Expr mapChildren(UnaryOperator<Expr> change) {
            return new Cast(change.apply(operand), type, safe);
        }
    }

    /** Evaluates only the branch that it takes. With a subject, each test is a value to compare with that. */
    record Case(@Nullable Expr subject, List<When> branches, Expr otherwise) implements Expr {

        public record When(Expr test, Expr result) {}

        public static Case of(Expr condition, Expr result, Expr otherwise) {
            return new Case(null, List.of(new When(condition, result)), otherwise);
        }

        /** Those of the branches, and then the last resort. */
        public List<Expr> results() {
            return Stream.concat(branches.stream().map(When::result), Stream.of(otherwise))
                    .toList();
        }

        public Case withResults(List<Expr> results) {
            Iterator<Expr> next = results.iterator();
            return new Case(
                    subject,
                    branches.stream()
                            .map(when -> new When(when.test, next.next()))
                            .toList(),
                    next.next());
        }

        @Override
        public Type type() {
            return otherwise.type();
        }

        @Override
        public Expr mapChildren(UnaryOperator<Expr> change) {
            return new Case(
                    subject == null ? null : change.apply(subject),
                    branches.stream()
                            .map(when -> new When(change.apply(when.test), change.apply(when.result)))
                            .toList(),
                    change.apply(otherwise));
        }
    }

    record MakeArray(List<Expr> elements, ArrayType type) implements Expr {
        @Override
        public Expr mapChildren(UnaryOperator<Expr> change) {
            return new MakeArray(mapAll(elements, change), type);
        }
    }

    record MakeStruct(List<Expr> fields, StructType type) implements Expr {
        @Override
        public Expr mapChildren(UnaryOperator<Expr> change) {
            return new MakeStruct(mapAll(fields, change), type);
        }
    }

    /** A struct's field, by its index from 0. */
    record Field(Expr struct, int index) implements Expr {
        @Override
        public Type type() {
            return ((StructType) struct.type()).typeAt(index);
        }

        @Override
        public Expr mapChildren(UnaryOperator<Expr> change) {
            return new Field(change.apply(struct), index);
        }
    }

    /**
     * A query inside an expression. It may read the columns of the queries around it. Except under EXISTS its plan has
     * one column, and under ARRAY its order is kept.
     *
     * @param operand what IN looks for
     */
    record Subquery(Kind kind, Rel plan, @Nullable Expr operand) implements Expr {

        public enum Kind {
            SCALAR,
            ARRAY,
            EXISTS,
            IN
        }

        public Subquery withPlan(Rel changed) {
            return new Subquery(kind, changed, operand);
        }

        @Override
        public Type type() {
            return switch (kind) {
                case SCALAR -> plan.columns().get(0).type();
                case ARRAY -> new ArrayType(plan.columns().get(0).type());
                case EXISTS, IN -> ScalarType.BOOL;
            };
        }

        @Override
        public Expr mapChildren(UnaryOperator<Expr> change) {
            return operand == null ? this : new Subquery(kind, plan, change.apply(operand));
        }
    }
}
