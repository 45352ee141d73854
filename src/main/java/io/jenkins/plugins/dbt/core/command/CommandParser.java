package io.jenkins.plugins.dbt.core.command;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.Texts;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the subcommand and the arguments in the words of one command line. */
final class CommandParser {
    /** Linux lets one argument have 128 KiB. */
    static final int MAX_CHARS = 100_000;

    private static final Set<String> GROUPS = Set.of("source", "docs");

    private final Deque<String> words;

    CommandParser(List<String> words) {
        this.words = new ArrayDeque<>(words);
    }

    DbtCommand command() {
        if ("dbt".equals(words.peek())) {
            words.pop();
        }
        List<Argument> global = new ArrayList<>();
        while (atFlag() && !atSubcommand()) {
            global.add(flag(null));
        }
        Subcommand subcommand = subcommand();
        List<Argument> arguments = arguments(subcommand);
        // dbt takes global flags after the subcommand too, and refuses one that stands in both places.
        arguments.addAll(global);
        if (subcommand == Subcommand.RUN_OPERATION && arguments.isEmpty()) {
            throw new BadInputException(Texts.text("command.subcommand.noMacro"));
        }
        return new DbtCommand(subcommand, arguments);
    }

    List<Argument> arguments(Subcommand subcommand) {
        List<Argument> arguments = new ArrayList<>();
        while (!words.isEmpty()) {
            if (atFlag()) {
                arguments.add(flag(subcommand));
            } else if (subcommand == Subcommand.RUN_OPERATION) {
                arguments.add(Argument.of("", words.pop()));
            } else {
                throw new BadInputException(
                        Texts.text("command.subcommand.strayWord", subcommand.words(), words.peek()));
            }
        }
        return arguments;
    }

    private Subcommand subcommand() {
        if (words.isEmpty()) {
            throw new BadInputException(Texts.text("command.subcommand.missing"));
        }
        String first = words.pop();
        String name = GROUPS.contains(first) && !words.isEmpty() ? first + " " + words.pop() : first;
        if (name.equals("init") || name.equals("docs serve")) {
            throw new BadInputException(Texts.text("command.subcommand.interactive", name));
        }
        return Subcommand.named(name)
                .orElseThrow(
                        () -> new BadInputException(Texts.text("command.subcommand.unknown", name, subcommands())));
    }

    private static String subcommands() {
        return Stream.of(Subcommand.values()).map(Subcommand::words).collect(Collectors.joining(", "));
    }

    /** Reads a flag and its values. The subcommand is null while it is still to come. */
    private Argument flag(@CheckForNull Subcommand subcommand) {
        String word = words.pop();
        String[] parts = word.startsWith("--") ? word.split("=", 2) : splitShort(word);
        String flag = Flags.longName(parts[0]);
        // For ls alone, --models is more than an old name.
        if (flag.equals("--models") && subcommand != Subcommand.LIST) {
            flag = Flags.SELECT;
        }
        if (Flags.RESERVED.contains(flag)) {
            throw new BadInputException(Texts.text("command.flag.reserved", flag));
        }
        List<String> values = new ArrayList<>(List.of(parts).subList(1, parts.length));
        int most = flag.equals(Flags.FULL_REFRESH) ? 0 : Flags.SINGLE_VALUED.contains(flag) ? 1 : Integer.MAX_VALUE;
        while (values.size() < most && !words.isEmpty() && !atFlag()) {
            if (subcommand == null && most > 1 && atSubcommand()) {
                break;
            }
            values.add(words.pop());
        }
        return new Argument(flag, values);
    }

    /** A short flag may have its value attached, as in {@code -tprod}. */
    private static String[] splitShort(String word) {
        return word.matches("-[smt].+") ? new String[] {word.substring(0, 2), word.substring(2)} : new String[] {word};
    }

    private boolean atFlag() {
        return !words.isEmpty() && words.peek().startsWith("-");
    }

    private boolean atSubcommand() {
        return GROUPS.contains(words.peek()) || Subcommand.named(words.peek()).isPresent();
    }
}
