package dev.coppice.sql.script;

import dev.coppice.metadata.Column;
import dev.coppice.sql.parse.Span;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A step of a script is a statement, or a construct of the procedural language. A label is folded, and empty for none. */
public sealed interface Step {
    Span span();

    /** A name as it was written. */
    record Name(String value, Span span) {}

    /** A query, DML or DDL. */
    record Sql(Span span, ParsedStatement statement) implements Step {}

    /** DECLARE has a type, a value or both. A fault in the type is found when the step is reached. */
    record Declare(
            Span span,
            List<Name> variables,
            @Nullable Supplier<Column> type,
            @Nullable ParsedExpression value) implements Step {}

    /** {@code SET x = …} assigns one variable. */
    record SetVariable(Span span, Name variable, ParsedExpression value) implements Step {}

    /** {@code SET (x, y) = …} assigns the fields of a struct. */
    record SetVariables(Span span, List<Name> variables, ParsedExpression struct) implements Step {}

    /** The name is folded, and has no {@code @@}. */
    record SetSystemVariable(Span span, String name, ParsedExpression value) implements Step {}

    /** IF and CASE take the first branch whose test equals the subject, or is true where there is no subject. */
    record Choice(Span span, @Nullable ParsedExpression subject, List<Branch> branches, List<Step> otherwise)
            implements Step {}

    record Branch(ParsedExpression test, List<Step> body) {}

    /** BEGIN … END may have a handler of errors. */
    record Block(
            Span span,
            String label,
            List<Step> body,
            @Nullable List<Step> handler) implements Step {}

    /** WHILE has the first condition, REPEAT the second, and LOOP neither. */
    record Loop(
            Span span,
            String label,
            @Nullable ParsedExpression whileCondition,
            @Nullable ParsedExpression untilCondition,
            List<Step> body)
            implements Step {}

    record ForEach(Span span, String label, String variable, ParsedQuery rows, List<Step> body) implements Step {}

    /** BREAK or CONTINUE without a label means the nearest loop. */
    record Jump(Span span, boolean continues, String label) implements Step {}

    record Return(Span span) implements Step {}

    /** Without a message, it raises again the error that is being handled. */
    record Raise(Span span, @Nullable ParsedExpression message) implements Step {}

    record Call(Span span, List<String> path, Span pathSpan, List<ParsedExpression> arguments) implements Step {}

    record ExecuteImmediate(Span span, ParsedExpression sql, List<Name> into, List<Argument> using) implements Step {}

    record Argument(ParsedExpression value, @Nullable Name name) {}

    record Transaction(Span span, Action action) implements Step {
        public enum Action {
            BEGIN,
            COMMIT,
            ROLLBACK
        }
    }
}
