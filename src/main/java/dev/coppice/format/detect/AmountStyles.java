package dev.coppice.format.detect;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Tells how a file spells its money. A currency may keep its own marks, whatever those of the file's other numbers. */
public final class AmountStyles {
    /** Nobody means 85 dollars, or pounds, by $85,000. */
    private static final Pattern WHOLE_DOLLARS = Pattern.compile("\\D*[$\u00a3]\\D*\\d+,\\d{3}\\D*");

    private final SetMultimap<String, Style> proven = HashMultimap.create();
    private final Style usual;

    public AmountStyles(Collection<FormatTally> columns, boolean pointIsUsual) {
        this.usual = pointIsUsual ? Style.POINT : Style.COMMA;
        for (FormatTally tally : columns) {
            List<Style> styles = Style.of(tally.fitting());
            if (tally.hasAmounts() && styles.size() == 1) {
                proven.putAll(tally.currency(), styles);
            }
        }
    }

    /** The style that is usual in such a file, if its amounts prove that and no other. */
    public Optional<Style> confirmed() {
        return Optional.of(usual).filter(style -> Set.copyOf(proven.values()).equals(Set.of(style)));
    }

    /** The forms that read a column of amounts with no guess, best first. */
    public List<ValueFormat> certain(FormatTally tally) {
        List<ValueFormat> fitting = tally.fitting();
        FormatTally.Example disputed = tally.disputed().orElse(null);
        if (disputed == null || Style.of(fitting).size() == 1) {
            return fitting;
        }
        boolean whole =
                usual == Style.POINT && WHOLE_DOLLARS.matcher(disputed.text()).matches();
        Set<Style> styles =
                whole && !proven.containsKey(tally.currency()) ? Set.of(usual) : proven.get(tally.currency());
        return fitting.stream()
                .filter(form -> styles.equals(Set.of(form.style())))
                .toList();
    }
}
