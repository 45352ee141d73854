package io.jenkins.plugins.dbt.core.alert;

import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The names that channels may have, and the lists in which jobs choose them. */
public final class ChannelNames {
    /** In place of a list, this chooses no channel. */
    public static final String NONE = "none";

    private static final int MOST_CHOSEN = 20;
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}#@_][\\p{L}\\p{M}\\p{N}#@_. -]{0,59}");

    private ChannelNames() {}

    /** Gives the name, unless no channel can have it. */
    public static String validated(String name) {
        if (name.isEmpty()) {
            throw new BadInputException(Texts.text("alert.channel.noName"));
        }
        if (!NAME.matcher(name).matches() || name.equalsIgnoreCase(NONE)) {
            throw new BadInputException(Texts.text("alert.channel.badName", name, NONE));
        }
        return name;
    }

    /** Reads names with commas between them, or {@link #NONE}. */
    public static List<String> parse(String list) {
        if (list.strip().equalsIgnoreCase(NONE)) {
            return List.of();
        }
        List<String> names = Stream.of(list.split(","))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .distinct()
                .map(ChannelNames::validated)
                .toList();
        if (names.isEmpty() || names.size() > MOST_CHOSEN) {
            throw new BadInputException(Texts.text("alert.channel.badCount", MOST_CHOSEN, NONE));
        }
        return names;
    }
}
