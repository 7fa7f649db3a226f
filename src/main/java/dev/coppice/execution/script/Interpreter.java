package dev.coppice.execution.script;

import dev.coppice.common.CoppiceException;
import dev.coppice.execution.QueryRequest;
import dev.coppice.execution.query.QueryPlanner;
import dev.coppice.execution.result.PreparedStatement;
import dev.coppice.metadata.Column;
import dev.coppice.session.Locals;
import dev.coppice.session.Parameters;
import dev.coppice.session.Session;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.sql.script.Step;
import dev.coppice.type.ScalarType;
import dev.coppice.vector.Batch;
import dev.coppice.vector.RowStream;
import java.util.List;
import java.util.Objects;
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

        /** What is left of it once a loop or a block has taken the jumps of this kind that are meant for it. */
        Flow past(Kind taken, String ownLabel) {
            return kind == taken && (label.isEmpty() || label.equals(ownLabel)) ? ONWARD : this;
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
        return new Interpreter(new Frame(script, parameters, new Locals()), statements, queries);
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

    /** Its outermost variables stay, for the next job of a client session. */
    void runScript(List<Step> steps) {
        inOrder(steps);
    }

    void runProcedure(Step.Block body) {
        block(body);
    }

    private Flow inOrder(List<Step> steps) {
        return script.nested(() -> {
            Flow flow = Flow.ONWARD;
            for (int i = 0; i < steps.size() && flow.equals(Flow.ONWARD); i++) {
                flow = placingErrors(steps.get(i));
            }
            return flow;
        });
    }

    private Flow steps(List<Step> steps) {
        try {
            return inOrder(steps);
        } finally {
            steps.stream()
                    .takeWhile(Step.Declare.class::isInstance)
                    .flatMap(step -> ((Step.Declare) step).variables().stream())
                    .forEach(name -> frame.forget(name.value()));
        }
    }

    private Flow placingErrors(Step step) {
        try {
            begin();
            script.beforeStep(step);
            return step(step);
        } catch (CoppiceException e) {
            throw new ScriptFailure(e, step);
        }
    }

    private void begin() {
        script.step();
        session.refresh();
    }

    private Flow step(Step step) {
        if (step instanceof Step.Choice choice) {
            return steps(choose(choice));
        } else if (step instanceof Step.Block block) {
            Flow flow = block(block);
            return flow.label.isEmpty() ? flow : flow.past(Flow.Kind.BREAK, block.label());
        } else if (step instanceof Step.Loop loop) {
            return repeat(loop).past(Flow.Kind.BREAK, loop.label());
        } else if (step instanceof Step.ForEach loop) {
            return forEachRow(loop).past(Flow.Kind.BREAK, loop.label());
        } else if (step instanceof Step.Jump jump) {
            return new Flow(jump.continues() ? Flow.Kind.CONTINUE : Flow.Kind.BREAK, jump.label());
        } else if (step instanceof Step.Return) {
            return Flow.RETURN;
        }
        act(step);
        return Flow.ONWARD;
    }

    private void act(Step step) {
        if (step instanceof Step.Sql sql) {
            script.statement(step, () -> statements.prepare(sql.statement(), UNCACHED, frame));
        } else if (step instanceof Step.Declare declaration) {
            assignments.declare(declaration);
        } else if (step instanceof Step.SetVariable set) {
            assignments.set(set);
        } else if (step instanceof Step.SetVariables set) {
            assignments.set(set);
        } else if (step instanceof Step.SetSystemVariable set) {
            assignments.set(set);
        } else if (step instanceof Step.Call call) {
            new ProcedureCalls(this).call(call);
        } else if (step instanceof Step.ExecuteImmediate execute) {
            new ProcedureCalls(this).execute(execute);
        } else if (step instanceof Step.Transaction transaction) {
            script.statement(
                    step, () -> PreparedStatement.of(() -> script.transactions().run(transaction.action())));
        } else {
            raise((Step.Raise) step);
        }
    }

    private List<Step> choose(Step.Choice choice) {
        Literal subject = choice.subject() == null ? null : evaluator.value(choice.subject(), null);
        for (Step.Branch branch : choice.branches()) {
            if (subject == null ? evaluator.holds(branch.test()) : evaluator.matches(subject, branch.test())) {
                return branch.body();
            }
        }
        return choice.otherwise();
    }

    private Flow block(Step.Block block) {
        try {
            return steps(block.body());
        } catch (ScriptFailure failure) {
            List<Step> handler = block.handler();
            if (handler == null || !failure.canBeHandled()) {
                throw failure;
            }
            script.variables().handled().push(failure);
            try {
                return steps(handler);
            } finally {
                script.variables().handled().pop();
            }
        }
    }

    private Flow repeat(Step.Loop loop) {
        while (loop.whileCondition() == null || evaluator.holds(loop.whileCondition())) {
            script.mode().requireRun(loop.span());
            Flow flow = turn(loop.body(), loop.label());
            if (!flow.equals(Flow.ONWARD)
                    || (loop.untilCondition() != null && evaluator.holds(loop.untilCondition()))) {
                return flow;
            }
        }
        return Flow.ONWARD;
    }

    private Flow forEachRow(Step.ForEach loop) {
        Evaluator.Rows rows = evaluator.rows(loop.rows());
        Column variable = Column.of(0, loop.variable(), rows.type());
        try (rows;
                RowStream stream = evaluator.open(rows)) {
            for (Batch batch = stream.next(); batch != null; batch = stream.next()) {
                for (List<@Nullable Object> row : batch.rows()) {
                    frame.declare(variable, row);
                    Flow flow = turn(loop.body(), loop.label());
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
    private Flow turn(List<Step> body, String label) {
        Flow flow = steps(body);
        begin();
        return flow.past(Flow.Kind.CONTINUE, label);
    }

    private void raise(Step.Raise step) {
        Literal message = step.message() == null ? null : evaluator.value(step.message(), ScalarType.STRING);
        script.mode().requireRun(step.span());
        throw message == null
                ? script.variables().handled().element()
                : CoppiceException.invalidQuery(Objects.toString(message.value(), ""));
    }
}
