package dev.coppice.seed;

import dev.coppice.common.CoppiceException;
import dev.coppice.common.Position;
import java.nio.file.Path;

/** Stops a start, and names the file of the seed that is at fault. */
final class SeedException extends CoppiceException {

    SeedException(Path file, String fault) {
        this(file, CoppiceException.invalid(fault));
    }

    SeedException(Path file, CoppiceException fault) {
        super(fault.reason(), "Cannot seed from " + file + lineOf(fault) + ": " + fault.text(), null, fault);
    }

    private static String lineOf(CoppiceException fault) {
        Position position = fault.position();
        return position == null ? "" : ", line " + position.line() + ", column " + position.column();
    }
}
