package dev.coppice.format.read;

import dev.coppice.format.detect.AmountStyles;
import dev.coppice.format.detect.FormatTally;
import dev.coppice.format.detect.FormatTally.Example;
import dev.coppice.format.detect.Style;
import dev.coppice.format.detect.ValueFormat;
import dev.coppice.type.ScalarType;
import dev.coppice.type.ValueText;
import java.util.Collection;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/**
 * Chooses each column's form. A file spells all its numbers one way, and its dates, so a column that proves a style
 * settles it for the others. Where nothing does and it matters, the user must.
 */
public final class Conventions {
    private static final Pattern AMOUNT =
            Pattern.compile("-?\\p{Sc}\\h?\\d[\\d.,]*|-?\\d[\\d.,]*(\\h?[%\\p{Sc}]|\\h[^\\d\\h]{1,4})");

    private final ReadAttempt reading;
    private final boolean pointIsUsual;
    private final Set<Style> proven = EnumSet.noneOf(Style.class);
    private final boolean commasMakeLists;
    private final AmountStyles amounts;

    /** @param pointIsUsual whether 1.234 may be taken for a fraction without proof */
    public Conventions(Collection<FormatTally> columns, boolean pointIsUsual, ReadAttempt reading) {
        this.reading = reading;
        this.pointIsUsual = pointIsUsual;
        this.amounts = new AmountStyles(columns, pointIsUsual);
        columns.stream()
                .filter(tally -> !tally.hasAmounts())
                .map(tally -> Style.of(tally.fitting()))
                .filter(styles -> styles.size() == 1)
                .forEach(proven::addAll);
        // Among numbers with decimal points, 1,2 is a list.
        this.commasMakeLists = proven.contains(Style.POINT);
        if (!proven.contains(Style.POINT) && !proven.contains(Style.COMMA)) {
            amounts.confirmed().ifPresent(proven::add);
        }
    }

    private boolean hasDecimalCommas() {
        return proven.contains(Style.COMMA) && !proven.contains(Style.POINT);
    }

    /** The options that state what the file has proved, for other files of its kind that may not. */
    public Map<String, String> provenOptions() {
        Map<String, String> options = new HashMap<>();
        if (hasDecimalCommas()) {
            options.put("decimal_separator", ",");
        }
        if (proven.contains(Style.DAY_FIRST) != proven.contains(Style.MONTH_FIRST)) {
            options.put("date_format", proven.contains(Style.DAY_FIRST) ? "DD/MM/YYYY" : "MM/DD/YYYY");
        }
        return options;
    }

    public ValueFormat choose(String column, FormatTally tally) {
        ValueFormat text =
                tally.forms().get(0).spellings().declared(ScalarType.STRING).get(0);
        boolean declared = tally.forms().get(0).declared();
        if (tally.first().isEmpty() || tally.forms().size() == 1) {
            return declared ? tally.forms().get(0) : text;
        }
        if (tally.hasAmounts() && !tally.fitting().isEmpty()) {
            return chooseAmounts(column, tally, declared).orElse(text);
        }
        List<ValueFormat> fitting = tally.fitting().stream()
                .filter(form -> declared || form.style() != Style.COMMA || !commasMakeLists)
                .toList();
        if (fitting.isEmpty()) {
            explainText(column, tally);
            return text;
        }
        Optional<Example> disputed =
                tally.disputed().filter(example -> Style.of(fitting).size() > 1);
        ValueFormat form =
                disputed.map(example -> settle(column, fitting, example)).orElse(fitting.get(0));
        noteStyle(column, form, tally.disputed().or(tally::first).orElseThrow());
        return form;
    }

    /** Amounts are good text too, so a doubt about them stops only a load that asks for numbers. */
    private Optional<ValueFormat> chooseAmounts(String column, FormatTally tally, boolean declared) {
        if (!declared && tally.caption().isPresent()) {
            noteText(column, tally.fitting().get(0), tally.caption().orElseThrow());
            return Optional.empty();
        }
        Example example = tally.disputed().or(tally::first).orElseThrow();
        List<ValueFormat> certain = amounts.certain(tally);
        if (certain.isEmpty()) {
            String doubt = ambiguity(column, tally.fitting(), example);
            if (declared) {
                throw reading.doubt(doubt);
            }
            reading.note(doubt + " Without that, it is STRING.");
            return Optional.empty();
        }
        Optional<ValueFormat> form = certain.stream()
                .filter(each -> declared || each.style() == Style.COMMA || !hasDecimalCommas())
                .findFirst();
        form.ifPresentOrElse(
                chosen -> noteStyle(column, chosen, example),
                () -> reading.note("Column " + column + " is STRING because its amounts lack the decimal comma of the"
                        + " file's other numbers."));
        // The first rows may have no mark, as in a list by price. A late one must then be weighed with all the others.
        return Style.of(certain).size() > 1 && reading.mayGuess() ? form.map(ValueFormat::withoutMarks) : form;
    }

    private ValueFormat settle(String column, List<ValueFormat> fitting, Example disputed) {
        List<ValueFormat> backed =
                fitting.stream().filter(form -> proven.contains(form.style())).toList();
        Optional<ValueFormat> plain =
                fitting.stream().filter(form -> form.style() == Style.PLAIN).findFirst();
        if (Style.of(backed).size() == 1) {
            return backed.get(0).style() == Style.POINT ? plain.orElse(backed.get(0)) : backed.get(0);
        }
        if (plain.isPresent() && pointIsUsual) {
            return plain.get();
        }
        throw reading.doubt(ambiguity(column, fitting, disputed));
    }

    private static String ambiguity(String column, List<ValueFormat> fitting, Example disputed) {
        String remedy = fitting.get(0).type().isNumber()
                ? "its mark may separate thousands or decimals. Set decimal_separator to '.' or ','"
                : "the day or the month may come first. Set date_format to 'DD/MM/YYYY' or 'MM/DD/YYYY'";
        return "Column " + column + " is ambiguous: in " + ReadAttempt.quote(disputed.text()) + " on line "
                + disputed.line() + ", " + remedy + ".";
    }

    private void explainText(String column, FormatTally tally) {
        Example foreign = tally.foreign().orElse(null);
        if (foreign != null) {
            reading.note("Column " + column + " is STRING because it mixes currencies: line " + foreign.line() + " has "
                    + ReadAttempt.quote(foreign.text()) + ".");
            return;
        }
        tally.likeliest().ifPresent(count -> count.firstMiss().ifPresent(miss -> noteText(column, count.form(), miss)));
        tally.first()
                .filter(first -> AMOUNT.matcher(first.text()).matches())
                .filter(first -> tally.forms().stream().allMatch(form -> form.read(first.text()) == null))
                .ifPresent(first -> reading.note("Column " + column + " is STRING because "
                        + ReadAttempt.quote(first.text()) + " has a unit beside its number."));
    }

    private void noteText(String column, ValueFormat likeliest, Example miss) {
        reading.note("Column " + column + " is STRING, not " + likeliest.type() + ", because line " + miss.line()
                + " has " + ReadAttempt.quote(miss.text()) + "." + ReadAttempt.advice(miss.text()));
    }

    private void noteStyle(String column, ValueFormat form, Example example) {
        Object value = form.read(example.text());
        if (form.style() != Style.PLAIN && value != null) {
            String read = ValueText.format(form.type(), value);
            if (!read.equals(example.text())) {
                reading.note(
                        "In column " + column + ", " + ReadAttempt.quote(example.text()) + " is read as " + read + ".");
            }
        }
    }
}
