package dev.coppice.execution.script;

import dev.coppice.common.CoppiceException;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.metadata.Column;
import dev.coppice.session.Parameters;
import dev.coppice.session.Session;
import dev.coppice.sql.grammar.GoogleSqlParser.BlockContext;
import dev.coppice.sql.grammar.GoogleSqlParser.BranchContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CallStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CaseStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.DeclareStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExecuteStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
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
import dev.coppice.sql.grammar.GoogleSqlParser.TransactionStepContext;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.statement.ScriptChecker;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Walks the steps of a script, or of one call of a procedure. */
final class Interpreter {
    private static final QueryRequest UNCACHED = QueryRequest.of("").withCache(false);

    private final Frame frame;
    private final StatementRunner statements;
    private final QueryPlanner queries;
    private final ScriptState script;
    private final Session session;
    private final Evaluator evaluator;
    private final Assignments assignments;

    /** Where control goes after a step. The label is empty for the nearest loop. */
    private record Flow(Kind kind, String label) {
        static final Flow ONWARD = new Flow(Kind.ONWARD, "");
        static final Flow RETURN = new Flow(Kind.RETURN, "");

        enum Kind {
            ONWARD,
            BREAK,
            CONTINUE,
            RETURN
        }

        boolean is(Kind wanted, String loopLabel) {
            return kind == wanted && (label.isEmpty() || label.equals(loopLabel));
        }
    }

    Interpreter(Frame frame, StatementRunner statements, QueryPlanner queries) {
        this.frame = frame;
        this.statements = statements;
        this.queries = queries;
        this.script = frame.script();
        this.session = frame.session();
        this.evaluator = new Evaluator(frame, queries);
        this.assignments = new Assignments(frame, evaluator);
    }

    /** An interpreter of other text, which shares none of this one's variables. */
    Interpreter forOtherText(Parameters parameters) {
        return new Interpreter(new Frame(script, parameters), statements, queries);
    }

    Frame frame() {
        return frame;
    }

    Evaluator evaluator() {
        return evaluator;
    }

    Assignments assignments() {
        return assignments;
    }

    void runScript(List<StepContext> steps) {
        steps(steps);
    }

    void runProcedure(BlockContext body) {
        block(body);
    }

    private Flow steps(List<StepContext> steps) {
        try {
            return script.nested(() -> {
                Flow flow = Flow.ONWARD;
                for (int i = 0; i < steps.size() && flow.equals(Flow.ONWARD); i++) {
                    flow = placingErrors(steps.get(i));
                }
                return flow;
            });
        } finally {
            steps.stream()
                    .takeWhile(DeclareStepContext.class::isInstance)
                    .flatMap(step -> ((DeclareStepContext) step).identifier().stream())
                    .forEach(name -> frame.forget(Syntax.name(name)));
        }
    }

    private Flow placingErrors(StepContext step) {
        try {
            begin();
            script.checkForeseeable(step);
            return step(step);
        } catch (CoppiceException e) {
            throw new ScriptFailure(e, step);
        }
    }

    private void begin() {
        script.step();
        session.refresh();
    }

    private Flow step(StepContext step) {
        if (step instanceof IfStepContext choice) {
            return choose(choice.branch(), evaluator::holds, choice.otherwise);
        } else if (step instanceof CaseStepContext choice) {
            Literal subject = choice.expression() == null ? null : evaluator.value(choice.expression(), null);
            return choose(
                    choice.branch(),
                    test -> subject == null ? evaluator.holds(test) : evaluator.matches(subject, test),
                    choice.otherwise);
        } else if (step instanceof LabelledStepContext labelled) {
            return labelled(labelled);
        } else if (step instanceof JumpStepContext jump) {
            return new Flow(
                    ScriptChecker.continues(jump) ? Flow.Kind.CONTINUE : Flow.Kind.BREAK, ScriptChecker.labelOf(jump));
        } else if (step instanceof ReturnStepContext) {
            return Flow.RETURN;
        }
        act(step);
        return Flow.ONWARD;
    }

    private void act(StepContext step) {
        if (step instanceof StatementStepContext statement) {
            script.statement(Syntax.text(step), () -> statements.run(statement.statement(), UNCACHED, frame));
        } else if (step instanceof DeclareStepContext declaration) {
            assignments.declare(declaration);
        } else if (step instanceof SetStepContext set) {
            assignments.set(set);
        } else if (step instanceof CallStepContext call) {
            new ProcedureCalls(this).call(call);
        } else if (step instanceof ExecuteStepContext execute) {
            new ProcedureCalls(this).execute(execute);
        } else if (step instanceof TransactionStepContext transaction) {
            script.statement(Syntax.text(step), () -> script.transactions().run(transaction));
        } else {
            raise((RaiseStepContext) step);
        }
    }

    private Flow choose(
            List<BranchContext> branches, Predicate<ExpressionContext> test, @Nullable StepsContext otherwise) {
        for (BranchContext branch : branches) {
            if (test.test(branch.expression())) {
                return steps(branch.steps().step());
            }
        }
        return otherwise == null ? Flow.ONWARD : steps(otherwise.step());
    }

    private Flow labelled(LabelledStepContext node) {
        String label = ScriptChecker.labelOf(node);
        if (node.block() != null) {
            Flow flow = block(node.block());
            return !flow.label.isEmpty() && flow.is(Flow.Kind.BREAK, label) ? Flow.ONWARD : flow;
        }
        Flow flow = node.loop().subquery() != null ? forEachRow(node.loop(), label) : repeat(node.loop(), label);
        return flow.is(Flow.Kind.BREAK, label) ? Flow.ONWARD : flow;
    }

    private Flow block(BlockContext block) {
        try {
            return steps(block.body.step());
        } catch (ScriptFailure failure) {
            if (block.handler == null || !failure.canBeHandled()) {
                throw failure;
            }
            script.variables().handled().push(failure);
            try {
                return steps(block.handler.step());
            } finally {
                script.variables().handled().pop();
            }
        }
    }

    private Flow repeat(LoopContext loop, String label) {
        while (loop.whileCondition == null || evaluator.holds(loop.whileCondition)) {
            Flow flow = turn(loop, label);
            if (!flow.equals(Flow.ONWARD) || (loop.untilCondition != null && evaluator.holds(loop.untilCondition))) {
                return flow;
            }
        }
        return Flow.ONWARD;
    }

    private Flow forEachRow(LoopContext loop, String label) {
        Evaluator.Rows rows = evaluator.rows(loop.subquery());
        Column variable = Column.of(0, Syntax.name(loop.identifier()), rows.type());
        try (rows;
                RowStream stream = evaluator.open(rows)) {
            for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
                for (List<@Nullable Object> row : batch.rows()) {
                    frame.declare(variable, row);
                    Flow flow = turn(loop, label);
                    if (!flow.equals(Flow.ONWARD)) {
                        return flow;
                    }
                }
            }
            return Flow.ONWARD;
        } finally {
            frame.forget(variable.name());
        }
    }

    /** Runs a loop's body once. */
    private Flow turn(LoopContext loop, String label) {
        if (session.isDryRun()) {
            throw new DryRunStop(loop);
        }
        Flow flow = steps(loop.steps().step());
        begin();
        return flow.is(Flow.Kind.CONTINUE, label) ? Flow.ONWARD : flow;
    }

    private void raise(RaiseStepContext node) {
        Literal message = node.expression() == null ? null : evaluator.value(node.expression(), ScalarType.STRING);
        if (session.isDryRun()) {
            throw new DryRunStop(node);
        }
        throw message == null
                ? script.variables().handled().element()
                : CoppiceException.invalidQuery(Objects.toString(message.value(), ""));
    }
}
