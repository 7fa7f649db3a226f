package dev.coppice.sql.parse;

import com.google.common.base.CharMatcher;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Position;
import org.antlr.v4.runtime.ParserRuleContext;

/** A span is the stretch of SQL text that one node of syntax covers. It shows the node's text and place, and no more. */
public final class Span {
    private final ParserRuleContext node;

    public Span(ParserRuleContext node) {
        this.node = node;
    }

    /** As it was written, with its spaces and comments. */
    public String text() {
        return Syntax.text(node);
    }

    public Position position() {
        return Syntax.position(node);
    }

    /** Just after its last character. */
    public Position endPosition() {
        Position last = Syntax.position(node.getStop());
        String token = node.getStop().getText();
        int lineStart = token.lastIndexOf('\n') + 1;
        return new Position(
                last.line() + CharMatcher.is('\n').countIn(token),
                (lineStart == 0 ? last.column() : 1) + token.codePointCount(lineStart, token.length()));
    }

    /** The offset of its first character in the whole text, in code points. */
    public int start() {
        return node.getStart().getStartIndex();
    }

    /** The offset just after its last. */
    public int end() {
        return node.getStop().getStopIndex() + 1;
    }

    /** A span encloses itself too. */
    public boolean encloses(Span other) {
        return start() <= other.start() && other.end() <= end();
    }

    public CoppiceException error(String message) {
        return Syntax.error(node, message);
    }
}
