package dev.coppice.format.typed;

import dev.coppice.bucket.SourceFile;
import dev.coppice.common.CoppiceException;
import dev.coppice.format.read.ReadAttempt;
import dev.coppice.metadata.Schema;
import java.io.FileNotFoundException;
import java.io.IOException;

/** What is wrong with a file, in words that follow its name. */
public final class BadFile extends RuntimeException {
    private static final long serialVersionUID = 1;

    /** Reading that a library may give up on. */
    public interface Reading<T> {
        T run() throws IOException;
    }

    public BadFile(String predicate) {
        super(predicate, null, false, false);
    }

    public static BadFile damaged(String cause) {
        return new BadFile("is damaged: " + cause + ".");
    }

    public static BadFile tooDeep() {
        return new BadFile("has a field that is nested more than " + FileType.MAX_DEPTH + " deep.");
    }

    public static BadFile tooWide() {
        return new BadFile("has more than " + Schema.MAX_COLUMNS + " fields.");
    }

    public static BadFile noFields() {
        return new BadFile("has no field that holds values.");
    }

    /**
     * Gives any failure the file's name. The libraries meet damage with whatever exception comes first.
     *
     * @param cause what to say of damage that has no words of its own
     */
    public static <T> T check(SourceFile file, String cause, Reading<T> reading) {
        try {
            return reading.run();
        } catch (CoppiceException e) {
            throw e;
        } catch (FileNotFoundException e) {
            throw FileVersion.changed(file);
        } catch (IOException | RuntimeException | StackOverflowError e) {
            BadFile fault =
                    e instanceof BadFile own ? own : e instanceof StackOverflowError ? tooDeep() : damaged(cause);
            CoppiceException failure = ReadAttempt.failure(file.name() + " " + fault.getMessage());
            failure.addSuppressed(e);
            throw failure;
        }
    }
}
