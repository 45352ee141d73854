package io.jenkins.plugins.dbt.core.alert;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.jenkins.plugins.dbt.core.Json;
import java.util.Optional;

/** An alert as Block Kit, for an incoming webhook. */
public final class SlackMessage {
    /** Slack refuses a text of more than 3,000 characters. This leaves room for the markup around one. */
    private static final int MOST_CHARS = 2_950;

    private SlackMessage() {}

    public static String of(Alert alert) {
        ObjectNode message = Json.MAPPER.createObjectNode().put("text", escape(alert.title()));
        ArrayNode blocks = message.putArray("blocks");
        section(blocks, "%s *%s*\n%s".formatted(emoji(alert.kind()), escape(alert.title()), alert.whereabouts()));
        section(blocks, escape(alert.summary()));
        for (Impact.Node node : alert.impact().nodes()) {
            section(blocks, "`%s` %s".formatted(escape(node.name()), escape(node.facts())));
            Optional.ofNullable(node.message()).ifPresent(text -> section(blocks, "```" + escape(text) + "```"));
        }
        alert.impact().footnotes().forEach(line -> section(blocks, escape(line)));
        Optional.ofNullable(alert.url())
                .ifPresent(url -> section(blocks, "<%s|%s>".formatted(escape(url), alert.linkText())));
        return message.toString();
    }

    private static String emoji(Alert.Kind kind) {
        return switch (kind) {
            case FAILED, INTERRUPTED, POLL_FAILED, STOPPED -> ":x:";
            case OVERDUE -> ":hourglass:";
            case WARNING, STALE -> ":warning:";
            case RECOVERED, POLL_RECOVERED -> ":white_check_mark:";
            case TEST -> ":bell:";
        };
    }

    /** Verbatim, so that Slack makes no link or mention of plain words. */
    private static void section(ArrayNode blocks, String markup) {
        if (!markup.isBlank()) {
            blocks.addObject()
                    .put("type", "section")
                    .putObject("text")
                    .put("type", "mrkdwn")
                    .put("verbatim", true)
                    .put("text", markup.strip());
        }
    }

    /** Slack has no escape for the backtick, which would end a code block. */
    private static String escape(String text) {
        String escaped = SafeText.withoutMentions(text)
                .replace("&", "&amp;")
                .replace("<", "&lt;")
                .replace(">", "&gt;")
                .replace('`', '\'');
        return SafeText.cut(escaped, MOST_CHARS).replaceFirst("&\\w*…$", "…");
    }
}
