package dev.coppice.format.detect;

import dev.coppice.type.ScalarType;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Counts how one column's values fit each form that they might have, to find the likeliest. */
public final class FormatTally {
    /** What people and programs write where a value is missing. Here it is text, unless it is the null marker. */
    private static final Set<String> PLACEHOLDERS = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    private static final int PATIENCE = 20;

    static {
        PLACEHOLDERS.addAll(List.of("NA", "N/A", "#N/A", "NULL", "None", "\\N", "-", "?", "."));
    }

    /** A value, and the line that it is on. */
    public record Example(long line, String text) {}

    /** How one form has fared. */
    public static final class Count {
        private ValueFormat form;
        private long fits;
        private long misses;
        private @Nullable Example firstMiss;

        private Count(ValueFormat form) {
            this.form = form;
        }

        public ValueFormat form() {
            return form;
        }

        public Optional<Example> firstMiss() {
            return Optional.ofNullable(firstMiss);
        }
    }

    private List<ValueFormat> forms;
    private final boolean takesMoney;
    private final List<Count> counts = new ArrayList<>();
    private @Nullable Example first;
    private @Nullable Example disputed;
    private @Nullable Example foreign;
    private @Nullable Example caption;
    private String currency = "";

    public FormatTally(List<ValueFormat> forms) {
        this.forms = forms;
        this.takesMoney = forms.stream().anyMatch(ValueFormat::takesMoney);
        if (forms.size() > 1) {
            forms.forEach(form -> counts.add(new Count(form)));
        }
    }

    public static boolean isPlaceholder(String text) {
        return text.length() <= 4 && PLACEHOLDERS.contains(text);
    }

    public void observe(String text, long line) {
        first = first == null ? new Example(line, text) : first;
        if (takesMoney && foreign == null && (forms.size() == 1 || !counts.isEmpty())) {
            observeCurrency(text, line);
        }
        ScalarType lastType = null;
        Object lastValue = null;
        for (Count count : counts) {
            Object value = count.form.read(text);
            if (value == null) {
                count.misses += isPlaceholder(text) ? 0 : 1;
                count.firstMiss = count.firstMiss == null ? new Example(line, text) : count.firstMiss;
                continue;
            }
            count.fits++;
            if (disputed == null && count.form.type() == lastType && !value.equals(lastValue)) {
                disputed = new Example(line, text);
            }
            lastType = count.form.type();
            lastValue = value;
        }
        // A form that is hopeless is no longer worth the time, unless the user chose its type.
        counts.removeIf(count -> count.misses > PATIENCE + count.fits / 10 && !count.form.declared());
    }

    /** Text that is no value of the column, such as a unit or the word Total, and so counts against no form. */
    public void observeCaption(String text, long line) {
        caption = new Example(line, text);
    }

    public Optional<Example> caption() {
        return Optional.ofNullable(caption);
    }

    /** A column's first amount sets its currency, so that no other fits it. */
    private void observeCurrency(String text, long line) {
        String symbol = Amounts.currencyOf(text);
        if (symbol.isEmpty() || symbol.equals(currency)) {
            return;
        }
        if (!currency.isEmpty()) {
            foreign = new Example(line, text);
        } else {
            currency = symbol;
            forms = forms.stream().map(form -> form.inCurrency(symbol)).toList();
            counts.forEach(count -> count.form = count.form.inCurrency(symbol));
        }
    }

    public boolean hasAmounts() {
        return !currency.isEmpty();
    }

    String currency() {
        return currency;
    }

    /** The first amount of another currency than the column's. */
    public Optional<Example> foreign() {
        return Optional.ofNullable(foreign);
    }

    public List<ValueFormat> forms() {
        return forms;
    }

    public Optional<Example> first() {
        return Optional.ofNullable(first);
    }

    /** The first value that two styles read differently. */
    public Optional<Example> disputed() {
        return Optional.ofNullable(disputed);
    }

    /** The forms that all values have, best first. Where the type is declared, it is enough that no form has more. */
    public List<ValueFormat> fitting() {
        long most = likeliest().map(count -> count.fits).orElse(0L);
        return counts.stream()
                .filter(count -> count.form.declared() ? count.fits == most : count.firstMiss == null)
                .map(count -> count.form)
                .toList();
    }

    /** The form that most values have, if they outnumber the others. */
    public Optional<Count> likeliest() {
        return counts.stream()
                .filter(count -> count.fits > count.misses || count.form.declared())
                .max(Comparator.comparingLong(count -> count.fits));
    }
}
