package dev.coppice.sql.statement;

import dev.coppice.common.Names;
import dev.coppice.sql.grammar.GoogleSqlParser.BlockContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ColumnAlterationContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ColumnAttributeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ColumnTypeContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ConnectionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CreateFunctionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.CreateTableContext;
import dev.coppice.sql.grammar.GoogleSqlParser.DefaultCollationContext;
import dev.coppice.sql.grammar.GoogleSqlParser.EnforcementContext;
import dev.coppice.sql.grammar.GoogleSqlParser.ExpressionContext;
import dev.coppice.sql.grammar.GoogleSqlParser.LoadDataContext;
import dev.coppice.sql.grammar.GoogleSqlParser.QueryContext;
import dev.coppice.sql.grammar.GoogleSqlParser.UnsupportedObjectContext;
import dev.coppice.sql.grammar.GoogleSqlParser.UnsupportedStatementContext;
import dev.coppice.sql.parse.Syntax;
import java.util.Locale;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Refuses by name the statements and clauses that the grammar reads and Coppice does not build. */
final class UnsupportedSyntax {
    private UnsupportedSyntax() {}

    static void refuse(ParserRuleContext node) {
        // The query analyzer refuses what a query may not hold, and a procedure's body is checked on its own.
        if (node instanceof QueryContext || node instanceof ExpressionContext || node instanceof BlockContext) {
            return;
        }
        String feature = featureOf(node);
        if (feature != null) {
            throw Syntax.notSupported(node, feature);
        }
        node.getRuleContexts(ParserRuleContext.class).forEach(UnsupportedSyntax::refuse);
    }

    private static @Nullable String featureOf(ParserRuleContext node) {
        if (node instanceof UnsupportedObjectContext object) {
            return object.getParent().getStart().getText().toUpperCase(Locale.ROOT) + " "
                    + Nodes.keywords(object.unsupportedKind());
        } else if (node instanceof UnsupportedStatementContext) {
            return (node.getChild(0).getText() + " " + node.getChild(1).getText()).toUpperCase(Locale.ROOT);
        } else if (node instanceof CreateFunctionContext function) {
            return languageOf(function);
        } else if (node instanceof DefaultCollationContext
                || (node instanceof ColumnAttributeContext attribute && attribute.COLLATE() != null)) {
            return "Collation";
        } else if (node instanceof ColumnAttributeContext
                && node.getParent().getParent() instanceof ColumnAlterationContext) {
            return "NOT NULL, DEFAULT, OPTIONS or a key in SET DATA TYPE";
        } else if (node instanceof ConnectionContext) {
            return "WITH CONNECTION";
        }
        return node instanceof EnforcementContext enforcement ? keyOf(enforcement) : null;
    }

    /** Only a stored table's own columns can have keys. */
    private static @Nullable String keyOf(EnforcementContext key) {
        for (ParserRuleContext around = key; around != null; around = around.getParent()) {
            if (around instanceof ColumnTypeContext) {
                return "A key inside a STRUCT or an ARRAY";
            } else if (around instanceof LoadDataContext) {
                return "A key in LOAD DATA";
            } else if (around instanceof CreateTableContext table && table.EXTERNAL() != null) {
                return "A key in CREATE EXTERNAL TABLE";
            }
        }
        return key.NOT() == null ? "A key without NOT ENFORCED" : null;
    }

    private static @Nullable String languageOf(CreateFunctionContext function) {
        if (function.REMOTE() != null) {
            return "A remote function";
        }
        String language = function.identifier() == null ? "sql" : Names.fold(Syntax.name(function.identifier()));
        return switch (language) {
            case "sql" -> null;
            case "js" -> "A JavaScript function";
            default -> "A function in LANGUAGE " + language;
        };
    }
}
