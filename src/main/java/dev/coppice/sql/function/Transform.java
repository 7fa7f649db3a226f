package dev.coppice.sql.function;

/**
 * A transform is what a function does to one operand while the others are constants. Each keeps the operand's order, at
 * least for some constants, so pruning can turn a filter on the result into one on the operand.
 */
public enum Transform implements Property {
    /** It gives a time as a DATE, a DATETIME or a TIMESTAMP, perhaps in a zone. */
    CONVERT_TIME,
    EXTRACT_PART,
    TRUNCATE_TO_PART,
    ADD_PARTS,
    SUBTRACT_PARTS,
    /** It counts the parts between two times. */
    COUNT_PARTS,
    /** The format comes first, and then the time. */
    FORMAT_TIME,
    /** It counts the function's {@link EpochUnit} since 1970. */
    TO_EPOCH,
    FROM_EPOCH,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE_WHOLE,
    /** It takes a text and a length. */
    PREFIX,
    /** It takes a text, a position and perhaps a length. */
    SUBSTRING,
    REPLACE_NULL;

    /** Whether it works by the calendar. Given a time, such a function is NULL wherever an argument is. */
    public boolean isCalendar() {
        return switch (this) {
            case CONVERT_TIME, EXTRACT_PART, TRUNCATE_TO_PART, ADD_PARTS, SUBTRACT_PARTS, COUNT_PARTS, FORMAT_TIME ->
                true;
            case TO_EPOCH, FROM_EPOCH, ADD, SUBTRACT, MULTIPLY, DIVIDE_WHOLE, PREFIX, SUBSTRING, REPLACE_NULL -> false;
        };
    }
}
