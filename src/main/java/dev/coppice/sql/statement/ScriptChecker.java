package dev.coppice.sql.statement;

import dev.coppice.common.Names;
import dev.coppice.metadata.Routine;
import dev.coppice.sql.grammar.GoogleSqlParser.BlockContext;
import dev.coppice.sql.grammar.GoogleSqlParser.BranchContext;
import dev.coppice.sql.grammar.GoogleSqlParser.DeclareStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.IdentifierContext;
import dev.coppice.sql.grammar.GoogleSqlParser.JumpStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.LabelledStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.RaiseStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ScriptContext;
import dev.coppice.sql.grammar.GoogleSqlParser.StatementStepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.StepContext;
import dev.coppice.sql.grammar.GoogleSqlParser.StepsContext;
import dev.coppice.sql.parse.SqlParser;
import dev.coppice.sql.parse.Syntax;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** Finds the faults of a script that its text alone shows, before any of it runs. */
public final class ScriptChecker {
    private static final int MAX_NESTING = 50;

    private final Set<String> variables = new HashSet<>();
    private final Deque<LabelledStepContext> enclosing = new ArrayDeque<>();
    private int handlers;
    private int nesting;

    private ScriptChecker() {}

    /** The steps of a script whose structure is sound, and which uses no statement that Coppice lacks. */
    public static List<StepContext> parse(String text, Set<String> declared) {
        ScriptContext script = SqlParser.script(text);
        ScriptChecker checker = new ScriptChecker();
        checker.variables.addAll(declared);
        checker.checkAll(script.step(), true);
        return script.step();
    }

    static void checkProcedure(BlockContext body, List<Routine.Parameter> parameters) {
        ScriptChecker checker = new ScriptChecker();
        parameters.forEach(parameter -> checker.variables.add(Names.fold(parameter.name())));
        checker.checkBlock(body);
    }

    /** The folded label of a block or a loop; empty for none. */
    public static String labelOf(LabelledStepContext node) {
        return node.LABEL() == null ? "" : Names.fold(node.LABEL().getText().replaceAll("^`|`?\\s*:$", ""));
    }

    /** The folded label that a jump names; empty for the nearest loop. */
    public static String labelOf(JumpStepContext node) {
        return node.identifier() == null ? "" : Names.fold(Syntax.name(node.identifier()));
    }

    public static boolean continues(JumpStepContext node) {
        return node.CONTINUE() != null || node.ITERATE() != null;
    }

    private void checkAll(List<StepContext> steps, boolean mayDeclare) {
        if (++nesting > MAX_NESTING + 1 && !steps.isEmpty()) {
            throw Syntax.error(
                    steps.get(0), "Blocks, loops and conditions can be nested at most " + MAX_NESTING + " deep");
        }
        List<IdentifierContext> declared = new ArrayList<>();
        boolean atStart = mayDeclare;
        for (StepContext step : steps) {
            if (step instanceof DeclareStepContext declaration) {
                if (!atStart) {
                    throw Syntax.error(
                            step, "Variable declarations are allowed only at the start of a block or script");
                }
                declaration.identifier().forEach(this::declare);
                declared.addAll(declaration.identifier());
            } else {
                atStart = false;
                check(step);
            }
        }
        declared.forEach(this::forget);
        nesting--;
    }

    private void check(StepContext step) {
        if (step instanceof StatementStepContext statement) {
            UnsupportedSyntax.refuse(statement.statement());
        } else if (step instanceof LabelledStepContext labelled) {
            checkLabelled(labelled);
        } else if (step instanceof JumpStepContext jump) {
            checkJump(jump);
        } else if (step instanceof RaiseStepContext raise && raise.expression() == null && handlers == 0) {
            throw Syntax.error(step, "Cannot re-raise an existing exception outside of an exception handler");
        } else {
            step.getRuleContexts(BranchContext.class)
                    .forEach(branch -> checkAll(branch.steps().step(), false));
            step.getRuleContexts(StepsContext.class).forEach(otherwise -> checkAll(otherwise.step(), false));
        }
    }

    private void checkLabelled(LabelledStepContext node) {
        String label = labelOf(node);
        if (node.identifier() != null && !Syntax.name(node.identifier()).equalsIgnoreCase(label)) {
            throw Syntax.error(
                    node.identifier(),
                    label.isEmpty()
                            ? "End label specified without a beginning label"
                            : "Mismatched end label; expected " + label + ", got " + Syntax.name(node.identifier()));
        }
        if (!label.isEmpty()
                && enclosing.stream().anyMatch(outer -> labelOf(outer).equals(label))) {
            throw Syntax.error(node, "Label " + label + " already exists in an enclosing block or loop");
        }
        enclosing.push(node);
        if (node.block() != null) {
            checkBlock(node.block());
        } else if (node.loop().identifier() != null) {
            declare(node.loop().identifier());
            checkAll(node.loop().steps().step(), false);
            forget(node.loop().identifier());
        } else {
            checkAll(node.loop().steps().step(), false);
        }
        enclosing.pop();
    }

    private void checkBlock(BlockContext block) {
        checkAll(block.body.step(), true);
        if (block.handler != null) {
            handlers++;
            checkAll(block.handler.step(), false);
            handlers--;
        }
    }

    private void checkJump(JumpStepContext jump) {
        String label = labelOf(jump);
        String keyword = jump.kind.getText().toUpperCase(Locale.ROOT);
        LabelledStepContext target = enclosing.stream()
                .filter(outer ->
                        label.isEmpty() ? outer.loop() != null : labelOf(outer).equals(label))
                .findFirst()
                .orElseThrow(() -> Syntax.error(
                        jump,
                        label.isEmpty()
                                ? keyword + " is only allowed inside of a loop body"
                                : "Unrecognized label: " + label));
        if (target.loop() == null && continues(jump)) {
            throw Syntax.error(jump, keyword + " with label must refer to a loop");
        }
    }

    private void declare(IdentifierContext name) {
        if (!variables.add(Names.fold(Syntax.name(name)))) {
            throw Syntax.error(name, "Variable '" + Syntax.name(name) + "' redeclaration");
        }
    }

    private void forget(IdentifierContext name) {
        variables.remove(Names.fold(Syntax.name(name)));
    }
}
