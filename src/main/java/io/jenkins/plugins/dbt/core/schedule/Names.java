package io.jenkins.plugins.dbt.core.schedule;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import java.text.Normalizer;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Pattern;

/** The names of connectors, jobs and tables, as people and other programs write them. */
public final class Names {
    public static final int MOST = 200;
    public static final int LONGEST = 300;

    /** Takes in the byte-order mark and the no-break spaces that come with pasted text. */
    private static final Pattern EDGES = Pattern.compile("^[\\s\\h\\uFEFF]+|[\\s\\h\\uFEFF]+$");

    private Names() {}

    /** Each once, without blank ones and the space around them. */
    public static List<String> clean(List<String> written, String what) {
        List<String> names = written.stream()
                .map(name -> clean(name, what))
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
        if (names.size() > MOST) {
            throw new BadInputException(Texts.text("schedule.tooManyNames", what, MOST));
        }
        return names;
    }

    public static String clean(@CheckForNull String written, String what) {
        String text = Objects.requireNonNullElse(written, "");
        if (text.length() > LONGEST) {
            throw new BadInputException(Texts.text("schedule.nameTooLong", what, LONGEST));
        }
        String name = EDGES.matcher(text).replaceAll("");
        if (name.chars().anyMatch(Character::isISOControl)) {
            throw new BadInputException(Texts.text("schedule.nameWithControl", what));
        }
        return name;
    }

    /** The same for names that differ only in letter case, spacing or the encoding of accents. */
    public static String key(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFC)
                .replaceAll("\\h+", " ")
                .toLowerCase(Locale.ROOT);
    }
}
