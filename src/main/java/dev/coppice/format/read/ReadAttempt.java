package dev.coppice.format.read;

import com.google.common.base.Ascii;
import dev.coppice.bucket.SourceFile;
import dev.coppice.common.CoppiceException;
import dev.coppice.common.Progress;
import dev.coppice.format.detect.FormatTally;
import dev.coppice.format.option.FileFormat;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Tracks one attempt to read some files. The first attempt detects from a sample; if anything then goes wrong that the
 * rest of the files might explain, a second, thorough one detects from every row.
 */
public final class ReadAttempt {
    private static final int SAMPLE_ROWS = 10_000;
    private static final int MAX_NOTES = 50;

    private final FileRequest request;
    private final Progress progress;
    private final boolean thorough;
    private final Set<String> notes = new LinkedHashSet<>();
    private final AtomicLong bytesRead = new AtomicLong();
    private boolean guessed;
    private volatile boolean misled;
    private long badRows;

    public ReadAttempt(FileRequest request, Progress progress, boolean thorough) {
        this.request = request;
        this.progress = progress;
        this.thorough = thorough;
    }

    public FileRequest request() {
        return request;
    }

    public ReadOptions options() {
        return request.options();
    }

    public Progress progress() {
        return progress;
    }

    /** Starts a pass over the files, whose progress is told by the bytes that it has taken from them. */
    public void begin(String step) {
        double total = Math.max(1, request.size());
        bytesRead.set(0);
        progress.report(step, () -> Math.min(1, bytesRead.get() / total));
    }

    public void advance(long bytes) {
        bytesRead.addAndGet(bytes);
    }

    /** Whether detection may stop after this many rows. */
    public boolean hasSeenEnough(long rows) {
        progress.check();
        return rows >= SAMPLE_ROWS && mayGuess();
    }

    /** Whether this attempt may act on what only the rest of the files can confirm. */
    public boolean mayGuess() {
        guessed = !thorough;
        return guessed;
    }

    /** Whether the attempt failed in a way that a thorough one might not. */
    public boolean wasMisled() {
        return misled;
    }

    /** A failure that may be the fault of a guess. */
    public CoppiceException doubt(String message) {
        misled = guessed;
        return failure(message);
    }

    public static CoppiceException failure(String message) {
        return CoppiceException.invalid("Error while reading data, error message: " + message);
    }

    public static CoppiceException failure(SourceFile file, String column, String message) {
        return failure(file.name() + ", column " + column + ": " + message);
    }

    /** Passes over a bad row if the options allow one more, and fails otherwise. */
    void reject(SourceFile file, BadRow row, long rowsRead) {
        if (++badRows > options().maxBadRecords() || guessed) {
            throw tooManyErrors(file, row, rowsRead, badRows);
        }
        note("Skipped " + file.name() + ", " + row.getMessage());
    }

    public CoppiceException tooManyErrors(SourceFile file, BadRow last, long rowsRead, long errors) {
        return doubt((request.format() == FileFormat.CSV ? "CSV" : "JSON")
                + " processing encountered too many errors, giving up. Rows: " + rowsRead + "; errors: " + errors
                + "; max bad: " + options().maxBadRecords() + "; error percent: 0. " + file.name() + ", "
                + last.getMessage());
    }

    public long badRows() {
        return badRows;
    }

    public synchronized void note(String sentence) {
        if (notes.size() < MAX_NOTES) {
            notes.add(sentence);
        }
    }

    public synchronized List<String> notes() {
        return List.copyOf(notes);
    }

    /** A user's value, short enough for a message. */
    public static String quote(String text) {
        return "'" + Ascii.truncate(text, 80, "...") + "'";
    }

    /** What to do about text that stands where a value should. */
    public static String advice(String text) {
        return FormatTally.isPlaceholder(text) ? " If that means NULL, set null_marker to " + quote(text) + "." : "";
    }
}
