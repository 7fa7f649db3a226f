package dev.coppice.format.read;

import dev.coppice.bucket.SourceFile;
import dev.coppice.common.HeapShare;
import dev.coppice.common.Progress;
import java.time.Duration;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a file's text into blocks of whole rows, which other threads can split at once. It looks only for line ends and
 * the quotes that hide them. A block that ended inside quotes would fail to split, so a slip here could give no wrong row.
 */
public final class TextBlocks implements AutoCloseable {
    public static final int MAX_ROW_CHARACTERS = 16 << 20;

    private static final int MOST_ROWS = 2048;

    /** For a block's text, and for its rows times their columns. */
    private static final int MOST_SIZE = 1 << 20;

    private static final int READ_CHARACTERS = 1 << 16;

    /** Files with rows longer than a block take turns. Each may then hold a few of the longest, several times over. */
    private static final HeapShare LONG_ROWS = new HeapShare("files with long rows", 4, Duration.ofMinutes(10));

    private static final long LONG_ROWS_BYTES = 12L * MAX_ROW_CHARACTERS;

    public record Block(long firstLine, int rows, String text) {}

    private final SourceFile file;
    private final TextFile text;
    private final Progress progress;
    private final Quoting quoting;

    /** -1 where there is none. */
    private final int quote;

    private final int mostRows;
    private char[] buffer = new char[READ_CHARACTERS];
    private HeapShare.@Nullable Room room;
    private int filled;
    private boolean exhausted;
    private long line = 1;

    /** How far the buffer has been scanned, where that row starts, and where its last closing quote is. */
    private int at;

    private int rowStart;
    private int closedAt;
    private boolean quoted;

    /** Delimiters are looked for only when a quote comes: how far that has got, and whether a field starts there. */
    private int walked;

    private boolean atFieldStart;

    /**
     * Where a quote opens a field: at the start of a row or after a delimiter.
     *
     * @param padded whether spaces may come between
     */
    public record Quoting(char quote, String delimiter, boolean padded) {
        public static final Quoting NONE = new Quoting(ReadOptions.NO_QUOTE, "\n", false);

        /** Where the delimiter is a mark and a space, the spaces around fields are only layout. */
        public static Quoting of(String delimiter, ReadAttempt reading) {
            boolean padded = delimiter.matches("\\S ");
            return new Quoting(reading.options().csv().quote(), padded ? delimiter.strip() : delimiter, padded);
        }
    }

    public TextBlocks(SourceFile file, ReadAttempt reading, Quoting quoting, int columns) {
        this.file = file;
        this.text = new TextFile(file, reading);
        this.progress = reading.progress();
        this.quoting = quoting;
        this.quote = quoting.equals(Quoting.NONE) ? -1 : quoting.quote;
        this.mostRows = Math.min(MOST_ROWS, MOST_SIZE / Math.max(1, columns));
    }

    /** Null after the last. */
    public @Nullable Block next() {
        long firstLine = line;
        int rows = 0;
        while (rows < mostRows && at < MOST_SIZE && takeRow()) {
            rows++;
        }
        if (at == 0) {
            return null;
        }
        Block block = new Block(firstLine, rows, new String(buffer, 0, at));
        filled -= at;
        System.arraycopy(buffer, at, buffer, 0, filled);
        at = 0;
        return block;
    }

    /** A very long row is left to start a block, so that those before it arrive even if it passes the limit. */
    private boolean takeRow() {
        long firstLine = line;
        rowStart = at;
        walked = at;
        atFieldStart = true;
        quoted = false;
        closedAt = Integer.MIN_VALUE;
        while (!scanRow() && !exhausted) {
            if (rowStart > 0 && at - rowStart > MOST_SIZE) {
                at = rowStart;
                line = firstLine;
                break;
            }
            readMore();
        }
        return at > rowStart;
    }

    /** Whether it found the row's end. It stops short of the last character read, as a CR needs the one after it. */
    private boolean scanRow() {
        char[] characters = buffer;
        int end = exhausted ? filled : filled - 1;
        for (int i = at; i < end; i++) {
            char next = characters[i];
            if (next == quote) {
                meetQuote(i);
            } else if (next <= '\r' && endsLine(i)) {
                line++;
                if (!quoted) {
                    at = i + 1;
                    return true;
                }
            }
        }
        at = Math.max(at, end);
        return false;
    }

    private boolean endsLine(int place) {
        return buffer[place] == '\n' || (buffer[place] == '\r' && (place + 1 == filled || buffer[place + 1] != '\n'));
    }

    /** A doubled quote closes the field and opens it again. */
    private void meetQuote(int place) {
        if (quoted) {
            closedAt = place;
            walked = place;
            quoted = false;
        } else {
            quoted = place - 1 == closedAt || startsField(place);
        }
    }

    private boolean startsField(int place) {
        if (quoting.delimiter.length() == 1 && !quoting.padded) {
            return place == rowStart || buffer[place - 1] == quoting.delimiter.charAt(0);
        }
        while (walked < place) {
            boolean delimits = isDelimiter(walked, place);
            atFieldStart = delimits || (atFieldStart && quoting.padded && buffer[walked] <= ' ');
            walked += delimits ? quoting.delimiter.length() : 1;
        }
        return atFieldStart;
    }

    private boolean isDelimiter(int from, int limit) {
        String delimiter = quoting.delimiter;
        boolean matches = from + delimiter.length() <= limit;
        for (int i = 0; matches && i < delimiter.length(); i++) {
            matches = buffer[from + i] == delimiter.charAt(i);
        }
        return matches;
    }

    private void readMore() {
        if (filled - rowStart > MAX_ROW_CHARACTERS) {
            throw ReadAttempt.failure(file.name() + " has a row of more than " + MAX_ROW_CHARACTERS
                    + " characters. A closing quote or the line breaks may be missing.");
        }
        if (room == null && filled - rowStart > 2 * MOST_SIZE) {
            room = LONG_ROWS.take(LONG_ROWS_BYTES, progress);
        }
        if (buffer.length - filled < READ_CHARACTERS) {
            buffer = Arrays.copyOf(buffer, filled + filled / 2 + READ_CHARACTERS);
        }
        int count = text.read(buffer, filled, READ_CHARACTERS);
        exhausted = count < 0;
        filled += Math.max(0, count);
    }

    @Override
    public void close() {
        if (room != null) {
            room.close();
            room = null;
        }
        text.close();
    }
}
