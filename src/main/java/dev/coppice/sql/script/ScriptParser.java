package dev.coppice.sql.script;

import dev.coppice.common.Names;
import dev.coppice.metadata.Routine;
import dev.coppice.sql.grammar.GoogleSqlParser.AliasedContext;
import dev.coppice.sql.grammar.GoogleSqlParser.BlockContext;
import dev.coppice.sql.grammar.GoogleSqlParser.BranchContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CallStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CaseStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.DeclareStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExecuteStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IfStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.JumpStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.LabelledStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.LoopContext;
import dev.coppice.sql.grammar.GoogleSqlParser.RaiseStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ReturnStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SetStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.StatementStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.StepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.StepsContext;
import dev.coppice.sql.grammar.GoogleSqlParser.SubqueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TransactionStepContext;
import dev.coppice.sql.parse.Span;
import dev.coppice.sql.parse.SqlParser;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.statement.ColumnTypes;
import dev.coppice.sql.statement.ScriptChecker;
import dev.coppice.sql.statement.StoredText;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a script's text into its steps, so that whoever runs them need not know the grammar. */
public final class ScriptParser {
    private ScriptParser() {}

    /** The steps of a script whose structure is sound, and which uses no statement that Coppice lacks. */
    public static List<Step> parse(String text) {
        return parse(text, Set.of());
    }

    /** @param declared the folded names of variables that exist before it starts */
    public static List<Step> parse(String text, Set<String> declared) {
        return steps(ScriptChecker.parse(text, declared));
    }

    public static Step.Block bodyOf(Routine procedure) {
        BlockContext body = StoredText.procedureBody(procedure);
        return block(new Span(body), "", body);
    }

    /** The text of each outermost step. Only the syntax is checked. */
    public static List<String> split(String text) {
        return SqlParser.script(text).step().stream().map(Syntax::text).toList();
    }

    private static List<Step> steps(List<StepContext> nodes) {
        return nodes.stream().map(ScriptParser::step).toList();
    }

    private static List<Step> steps(@Nullable StepsContext node) {
        return node == null ? List.of() : steps(node.step());
    }

    private static Step step(StepContext node) {
        Span span = new Span(node);
        if (node instanceof StatementStepContext sql) {
            return new Step.Sql(span, new ParsedStatement(sql.statement()));
        } else if (node instanceof DeclareStepContext declare) {
            return new Step.Declare(
                    span,
                    names(declare.identifier()),
                    declare.type() == null ? null : () -> ColumnTypes.declared(declare.type()),
                    optional(declare.expression()));
        } else if (node instanceof SetStepContext set) {
            return set(span, set);
        } else if (node instanceof IfStepContext choice) {
            return new Step.Choice(span, null, branches(choice.branch()), steps(choice.otherwise));
        } else if (node instanceof CaseStepContext choice) {
            return new Step.Choice(
                    span, optional(choice.expression()), branches(choice.branch()), steps(choice.otherwise));
        } else if (node instanceof LabelledStepContext labelled) {
            String label = ScriptChecker.labelOf(labelled);
            return labelled.block() == null ? loop(span, label, labelled.loop()) : block(span, label, labelled.block());
        } else if (node instanceof JumpStepContext jump) {
            return new Step.Jump(span, ScriptChecker.continues(jump), ScriptChecker.labelOf(jump));
        } else if (node instanceof ReturnStepContext) {
            return new Step.Return(span);
        } else if (node instanceof RaiseStepContext raise) {
            return new Step.Raise(span, optional(raise.expression()));
        } else if (node instanceof CallStepContext call) {
            return new Step.Call(
                    span,
                    Syntax.path(call.tablePath()),
                    new Span(call.tablePath()),
                    call.expression().stream().map(ParsedExpression::new).toList());
        } else if (node instanceof ExecuteStepContext execute) {
            return new Step.ExecuteImmediate(
                    span,
                    new ParsedExpression(execute.expression()),
                    names(execute.identifier()),
                    execute.aliased().stream().map(ScriptParser::argument).toList());
        }
        String keyword = ((TransactionStepContext) node).kind.getText();
        return new Step.Transaction(span, Step.Transaction.Action.valueOf(keyword.toUpperCase(Locale.ROOT)));
    }

    private static Step set(Span span, SetStepContext node) {
        ParsedExpression value = new ParsedExpression(node.expression());
        if (node.SYSTEM_VARIABLE() != null) {
            return new Step.SetSystemVariable(
                    span, Names.fold(node.SYSTEM_VARIABLE().getText().substring("@@".length())), value);
        }
        return node.identifier() == null
                ? new Step.SetVariables(span, names(node.identifierList().identifier()), value)
                : new Step.SetVariable(span, name(node.identifier()), value);
    }

    private static List<Step.Branch> branches(List<BranchContext> nodes) {
        return nodes.stream()
                .map(node -> new Step.Branch(new ParsedExpression(node.expression()), steps(node.steps())))
                .toList();
    }

    private static Step.Block block(Span span, String label, BlockContext node) {
        return new Step.Block(span, label, steps(node.body), node.handler == null ? null : steps(node.handler));
    }

    private static Step loop(Span span, String label, LoopContext node) {
        List<Step> body = steps(node.steps());
        return node.subquery() == null
                ? new Step.Loop(span, label, optional(node.whileCondition), optional(node.untilCondition), body)
                : new Step.ForEach(span, label, Syntax.name(node.identifier()), query(node.subquery()), body);
    }

    private static ParsedQuery query(SubqueryContext node) {
        return node.query() == null ? query(node.subquery()) : new ParsedQuery(node.query());
    }

    private static Step.Argument argument(AliasedContext node) {
        return new Step.Argument(
                new ParsedExpression(node.expression()),
                node.alias() == null
                        ? null
                        : new Step.Name(Syntax.name(node.alias().identifier()), new Span(node.alias())));
    }

    private static @Nullable ParsedExpression optional(@Nullable ExpressionContext node) {
        return node == null ? null : new ParsedExpression(node);
    }

    private static List<Step.Name> names(List<IdentifierContext> nodes) {
        return nodes.stream().map(ScriptParser::name).toList();
    }

    private static Step.Name name(IdentifierContext node) {
        return new Step.Name(Syntax.name(node), new Span(node));
    }
}
