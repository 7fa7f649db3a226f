package dev.coppice.type;

/** A place in some text. Each {@code take} moves past what it asks for, if that comes next. */
final class Cursor {
    private final String text;
    private int place;

    Cursor(String text) {
        this.text = text;
    }

    /** Whether the text is a sign, digits with perhaps a point, and perhaps an exponent. */
    static boolean isDecimalNumber(String text) {
        Cursor cursor = new Cursor(text);
        cursor.takeSign();
        int digits = cursor.skipDigits() + (cursor.take('.') ? cursor.skipDigits() : 0);
        if (cursor.takeIgnoringCase("e")) {
            cursor.takeSign();
            if (cursor.skipDigits() == 0) {
                return false;
            }
        }
        return digits > 0 && cursor.atEnd();
    }

    boolean atEnd() {
        return place == text.length();
    }

    boolean atSign() {
        return !atEnd() && (text.charAt(place) == '+' || text.charAt(place) == '-');
    }

    boolean atDigit() {
        return isDigit(place);
    }

    private boolean isDigit(int index) {
        return index < text.length() && text.charAt(index) >= '0' && text.charAt(index) <= '9';
    }

    String rest() {
        return text.substring(place);
    }

    boolean take(char wanted) {
        boolean found = place < text.length() && text.charAt(place) == wanted;
        place += found ? 1 : 0;
        return found;
    }

    boolean takeIgnoringCase(String wanted) {
        boolean found = text.regionMatches(true, place, wanted, 0, wanted.length());
        place += found ? wanted.length() : 0;
        return found;
    }

    /** Takes any one of these characters, provided that a digit follows it. */
    boolean takeBeforeDigit(String choices) {
        boolean found = !atEnd() && choices.indexOf(text.charAt(place)) >= 0 && isDigit(place + 1);
        place += found ? 1 : 0;
        return found;
    }

    /** -1 or 1 for a sign, and 0 for none. */
    int takeSign() {
        if (take('-')) {
            return -1;
        }
        return take('+') ? 1 : 0;
    }

    /** The number that the next digits spell, or -1 if there are too few. */
    int takeNumber(int fewestDigits, int mostDigits) {
        int start = place;
        int end = start;
        int number = 0;
        for (int limit = Math.min(text.length(), start + mostDigits); end < limit; end++) {
            int digit = text.charAt(end) - '0';
            if (digit < 0 || digit > 9) {
                break;
            }
            number = number * 10 + digit;
        }
        place = end;
        return end - start < fewestDigits ? -1 : number;
    }

    /** The microseconds in the digits after a point, or -1 if there are none. */
    int takeMicros() {
        int start = place;
        int micros = takeNumber(1, 6);
        for (int digits = place - start; digits < 6 && micros > 0; digits++) {
            micros *= 10;
        }
        return micros;
    }

    private int skipDigits() {
        int start = place;
        while (atDigit()) {
            place++;
        }
        return place - start;
    }
}
