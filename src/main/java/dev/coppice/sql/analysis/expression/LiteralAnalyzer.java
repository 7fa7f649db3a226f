package dev.coppice.sql.analysis.expression;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Names;
import dev.coppice.sql.analysis.scope.Environment;
import dev.coppice.sql.analysis.scope.Namespace;
import dev.coppice.sql.analysis.scope.Scope;
import dev.coppice.sql.function.DefaultZone;
import dev.coppice.sql.function.Operand;
import dev.coppice.sql.grammar.GoogleSqlLexer;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.LiteralContext;
import dev.coppice.sql.grammar.GoogleSqlParser.PlainLiteralContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TextLiteralContext;
import dev.coppice.sql.grammar.GoogleSqlParser.TypedLiteralContext;
import dev.coppice.sql.parse.QuotedText;
import dev.coppice.sql.parse.Syntax;
import dev.coppice.sql.plan.Expr;
import dev.coppice.sql.plan.Expr.Literal;
import dev.coppice.type.Bytes;
import dev.coppice.type.ScalarType;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;
import org.jspecify.annotations.Nullable;

/** Analyzes literals, query parameters and system variables. */
public final class LiteralAnalyzer {
    private LiteralAnalyzer() {}

    public static Operand of(LiteralContext node, DefaultZone zone) {
        if (node instanceof PlainLiteralContext) {
            Token token = node.getStart();
            return switch (token.getType()) {
                case GoogleSqlLexer.NULL -> Operand.NULL;
                case GoogleSqlLexer.TRUE -> Operand.literal(Literal.TRUE);
                case GoogleSqlLexer.FALSE -> Operand.literal(Literal.FALSE);
                default -> number("", token);
            };
        } else if (node instanceof TextLiteralContext text) {
            return Operand.literal(text(text)).in(zone);
        } else if (node instanceof TypedLiteralContext typed) {
            return Operand.of(typed(typed, zone));
        }
        throw Syntax.notSupported(node, "The RANGE type");
    }

    /** The token of a node that is a number and nothing more. */
    static @Nullable Token numberToken(ParserRuleContext node) {
        Token token = node.getStart();
        boolean isNumber =
                token.getType() == GoogleSqlLexer.INTEGER_LITERAL || token.getType() == GoogleSqlLexer.FLOAT_LITERAL;
        return isNumber && token.equals(node.getStop()) ? token : null;
    }

    /** The sign is part of the literal, since the least INT64 has no opposite. */
    static Operand number(String sign, Token token) {
        String text = sign + token.getText();
        if (token.getType() == GoogleSqlLexer.FLOAT_LITERAL) {
            if (Double.isInfinite(Double.parseDouble(text))) {
                throw Syntax.error(token, "Invalid floating point literal: " + text);
            }
            return Operand.floatLiteral(text);
        }
        boolean isHex = token.getText().regionMatches(true, 0, "0x", 0, 2);
        try {
            return Operand.literal(Literal.of(isHex ? Long.decode(text) : Long.parseLong(text)));
        } catch (NumberFormatException e) {
            throw Syntax.error(token, "Invalid " + (isHex ? "hex " : "") + "integer literal: " + text);
        }
    }

    /** Neighbouring literals are one. They may not touch, since other dialects read {@code 'it''s'} otherwise. */
    private static Literal text(TextLiteralContext node) {
        for (int i = 1; i < node.getChildCount(); i++) {
            Token part = ((TerminalNode) node.getChild(i)).getSymbol();
            if (part.getStartIndex()
                    == ((TerminalNode) node.getChild(i - 1)).getSymbol().getStopIndex() + 1) {
                throw Syntax.error(
                        part, "Syntax error: concatenated string literals must be separated by whitespace or comments");
            }
        }
        if (node.BYTES_LITERAL(0) == null) {
            return Literal.of(node.STRING_LITERAL().stream()
                    .map(part -> QuotedText.string(part.getSymbol()))
                    .collect(Collectors.joining()));
        }
        byte[][] parts = node.BYTES_LITERAL().stream()
                .map(part -> QuotedText.bytes(part.getSymbol()).array())
                .toArray(byte[][]::new);
        return new Literal(ScalarType.BYTES, new Bytes(com.google.common.primitives.Bytes.concat(parts)));
    }

    private static Literal typed(TypedLiteralContext node, DefaultZone zone) {
        ScalarType type = ScalarType.named(node.kind.getText()).orElseThrow();
        String text = QuotedText.string(node.STRING_LITERAL().getSymbol());
        try {
            return new Literal(type, type.parse(text, zone.id()));
        } catch (CoppiceException e) {
            String detail = type == ScalarType.JSON ? ": " + e.text() : type.isNumber() ? ": \"" + text + "\"" : "";
            throw Syntax.error(node, "Invalid " + type + " literal" + detail);
        }
    }

    static Operand parameter(Token token, Environment environment) {
        if (token.getType() == GoogleSqlLexer.QUESTION_MARK) {
            int index = Syntax.parameterIndex(token);
            return environment
                    .parameter(index)
                    .map(Operand::literal)
                    .or(() -> environment.undeclaredParameters().map(all -> all.positional(index)))
                    .orElseThrow(
                            () -> Syntax.error(token, "Query parameter number " + (index + 1) + " is not defined"));
        }
        if (token.getType() == GoogleSqlLexer.SYSTEM_VARIABLE) {
            return Operand.of(environment
                    .systemVariable(Names.fold(token.getText().substring(2)))
                    .orElseThrow(() -> Syntax.error(token, "System variable not found: " + token.getText())));
        }
        String name = token.getText().endsWith("`")
                ? QuotedText.string(token)
                : token.getText().substring(1);
        return environment
                .parameter(name)
                .map(Operand::literal)
                .or(() -> environment.undeclaredParameters().map(all -> all.named(name)))
                .orElseThrow(() -> Syntax.error(token, "Query parameter '" + name + "' not found"));
    }

    /** The count of a LIMIT or an OFFSET. */
    static long count(ExpressionContext node, Scope scope, String clause) {
        Expr expr = ExpressionAnalyzer.analyze(node, scope.nested(Namespace.EMPTY, clause))
                .asCount()
                .expr();
        if (!(expr instanceof Literal literal && literal.value() instanceof Long count)) {
            throw Syntax.error(node, clause + " expects an integer literal or parameter");
        }
        if (count < 0) {
            throw Syntax.error(node, clause + " expects a non-negative integer literal or parameter");
        }
        return count;
    }
}
