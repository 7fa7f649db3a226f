package dev.coppice.format.read;

import dev.coppice.format.detect.ValueFormat;

/** Reports why a row of a text file cannot be loaded, and where it is. */
public final class BadRow extends RuntimeException {
    private final String column;
    private final String problem;

    public BadRow(long line, String problem) {
        this(line, "", problem);
    }

    public BadRow(long line, String column, String problem) {
        super("line " + line + (column.isEmpty() ? "" : ", column " + column) + ": " + problem, null, false, false);
        this.column = column;
        this.problem = problem;
    }

    /** Empty if the fault is in no one column. */
    public String column() {
        return column;
    }

    public String problem() {
        return problem;
    }

    public static String unparsed(String text, ValueFormat form) {
        if (form.isForeign(text)) {
            return ReadAttempt.quote(text) + " is in another currency than the column's other amounts, "
                    + form.currency() + ".";
        }
        return "Could not parse " + ReadAttempt.quote(text) + " as " + form.type()
                + (form.wouldChange(text)
                        ? " without changing it. Create the table again to detect its types anew, or set exact_numbers to false."
                        : ".");
    }
}
