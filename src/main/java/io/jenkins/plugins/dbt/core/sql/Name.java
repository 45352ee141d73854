package io.jenkins.plugins.dbt.core.sql;

import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The name of a database, schema, table or column.
 *
 * @param text without the quotes that it was written in
 * @param quoted whether its letter case is meant as written
 */
public record Name(String text, boolean quoted) {
    private static final int MOST_CHARS = 500;
    private static final Pattern PADDING = Pattern.compile("^[\\s\\h\\uFEFF]+|[\\s\\h\\uFEFF]+$");
    private static final Pattern PART =
            Pattern.compile("\\h*+(?:\"((?:[^\"]|\"\")++)\"|`((?:[^`]|``)++)`|([^.\"`]++))\\h*+(\\.|$)");

    /** What is named. */
    enum Kind {
        COLUMN(1),
        TABLE(3);

        private final int mostParts;

        Kind(int mostParts) {
            this.mostParts = mostParts;
        }
    }

    /** Reads the name of a column. */
    public static Name parse(String column) {
        return parts(column, Kind.COLUMN).get(0);
    }

    static List<Name> parts(String written, Kind kind) {
        if (written.length() > MOST_CHARS) {
            throw new BadInputException(
                    kind == Kind.TABLE
                            ? Texts.text("sql.table.tooLong", MOST_CHARS)
                            : Texts.text("sql.column.tooLong", MOST_CHARS));
        }
        String text = PADDING.matcher(written).replaceAll("");
        if (text.isEmpty()) {
            throw new BadInputException(
                    kind == Kind.TABLE ? Texts.text("sql.table.missing") : Texts.text("sql.column.missing"));
        }
        List<Name> parts = new ArrayList<>();
        Matcher part = PART.matcher(text);
        boolean printable = text.chars().noneMatch(Character::isISOControl);
        while (printable && parts.size() < kind.mostParts && part.lookingAt()) {
            parts.add(of(part));
            if (part.group(4).isEmpty()) {
                return parts;
            }
            part.region(part.end(), text.length());
        }
        throw new BadInputException(
                kind == Kind.TABLE
                        ? Texts.text("sql.table.unreadable", text)
                        : Texts.text("sql.column.unreadable", text));
    }

    private static Name of(Matcher part) {
        if (part.group(1) != null) {
            return new Name(part.group(1).replace("\"\"", "\""), true);
        }
        return part.group(2) != null
                ? new Name(part.group(2).replace("``", "`"), true)
                : new Name(part.group(3).strip(), false);
    }
}
