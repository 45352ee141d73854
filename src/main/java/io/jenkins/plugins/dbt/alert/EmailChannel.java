package io.jenkins.plugins.dbt.alert;

import edu.umd.cs.findbugs.annotations.CheckForNull;
import edu.umd.cs.findbugs.annotations.NonNull;
import hudson.Util;
import hudson.model.Item;
import hudson.tasks.Mailer;
import hudson.util.FormValidation;
import io.jenkins.plugins.dbt.core.BadInputException;
import io.jenkins.plugins.dbt.core.alert.Alert;
import io.jenkins.plugins.dbt.core.alert.UndeliveredException;
import io.jenkins.plugins.dbt.core.host.Masker;
import io.jenkins.plugins.dbt.service.Forms;
import jakarta.mail.Message;
import jakarta.mail.MessagingException;
import jakarta.mail.SendFailedException;
import jakarta.mail.Session;
import jakarta.mail.Transport;
import jakarta.mail.internet.AddressException;
import jakarta.mail.internet.InternetAddress;
import jakarta.mail.internet.MimeMessage;
import java.io.UnsupportedEncodingException;
import java.util.ArrayList;
import java.util.Date;
import java.util.List;
import java.util.Objects;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import jenkins.model.Jenkins;
import jenkins.model.JenkinsLocationConfiguration;
import jenkins.util.SetContextClassLoader;
import org.jenkinsci.Symbol;
import org.jenkinsci.plugins.variant.OptionalExtension;
import org.kohsuke.stapler.AncestorInPath;
import org.kohsuke.stapler.DataBoundConstructor;
import org.kohsuke.stapler.QueryParameter;
import org.kohsuke.stapler.verb.POST;

/** Plain-text mail, through the server that the Mailer plugin is set up for. */
public final class EmailChannel extends Channel {
    private final String recipients;

    /** @param recipients addresses with commas or spaces between them */
    @DataBoundConstructor
    public EmailChannel(@CheckForNull String name, @CheckForNull String recipients) {
        super(name);
        this.recipients = Util.fixNull(recipients).strip();
    }

    public String getRecipients() {
        return Util.fixNull(recipients);
    }

    @Override
    void validate() {
        if (!hasMailer()) {
            throw new BadInputException(Messages.EmailChannel_NoMailer());
        }
        Mail.addresses(getRecipients());
    }

    @Override
    void send(Alert alert, Keyring keyring) throws UndeliveredException {
        if (!hasMailer()) {
            throw UndeliveredException.forNow(Messages.EmailChannel_NoMailer());
        }
        Mail.send(getRecipients(), alert);
    }

    private static boolean hasMailer() {
        return Jenkins.get().getPlugin("mailer") != null;
    }

    /** Apart, so that a saved channel still loads when the Mailer plugin is gone. */
    private static final class Mail {
        private static final Logger LOGGER = Logger.getLogger(EmailChannel.class.getName());
        private static final int MOST_ERROR_CHARS = 300;
        private static final String CHARSET = "UTF-8";

        static InternetAddress[] addresses(String list) {
            try {
                InternetAddress[] addresses = InternetAddress.parse(list, false);
                for (InternetAddress address : addresses) {
                    address.validate();
                }
                if (addresses.length > 0) {
                    return addresses;
                }
                throw new BadInputException(Messages.EmailChannel_Nobody());
            } catch (AddressException e) {
                throw new BadInputException(Messages.EmailChannel_BadAddress(e.getRef(), e.getMessage()));
            }
        }

        static void send(String recipients, Alert alert) throws UndeliveredException {
            // Jakarta Mail finds its providers through the thread's class loader.
            SetContextClassLoader loader = new SetContextClassLoader(Mailer.class);
            try (loader) {
                Session session = Mailer.descriptor().createSession();
                session.getProperties().put("mail.smtp.sendpartial", "true");
                Transport.send(message(session, recipients, alert));
            } catch (MessagingException | UnsupportedEncodingException | BadInputException e) {
                LOGGER.log(Level.INFO, "A mail with a dbt alert was refused", e);
                String error = publishable(e, recipients);
                // Another attempt would send it again to those who have it.
                boolean partly = e instanceof SendFailedException failure
                        && failure.getValidSentAddresses() != null
                        && failure.getValidSentAddresses().length > 0;
                throw partly
                        ? UndeliveredException.forGood(Messages.EmailChannel_Partly(error))
                        : UndeliveredException.forNow(error);
            }
        }

        private static MimeMessage message(Session session, String recipients, Alert alert)
                throws MessagingException, UnsupportedEncodingException {
            MimeMessage message = new MimeMessage(session);
            message.setFrom(
                    Mailer.stringToAddress(JenkinsLocationConfiguration.get().getAdminAddress(), CHARSET));
            message.setRecipients(Message.RecipientType.TO, addresses(recipients));
            String replyTo = Util.fixEmptyAndTrim(Mailer.descriptor().getReplyToAddress());
            if (replyTo != null) {
                message.setReplyTo(new InternetAddress[] {Mailer.stringToAddress(replyTo, CHARSET)});
            }
            message.setSubject("[dbt] " + alert.title(), CHARSET);
            message.setHeader("Auto-Submitted", "auto-generated");
            message.setSentDate(new Date());
            message.setText(alert.text(), CHARSET);
            return message;
        }

        /** Every reader of the job sees this, and the server and the recipients are not theirs to know. */
        private static String publishable(Exception failure, String recipients) {
            List<String> hidden = new ArrayList<>(List.of(recipients.split("[,\\s<>]+")));
            hidden.add(Util.fixNull(Mailer.descriptor().getSmtpHost()));
            return new Masker(hidden).text(causes(failure), MOST_ERROR_CHARS);
        }

        private static String causes(Throwable failure) {
            return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                    .limit(3)
                    .map(cause -> Objects.toString(cause.getMessage(), cause.toString())
                            .strip())
                    .collect(Collectors.joining(": "));
        }
    }

    @OptionalExtension(requirePlugins = "mailer", ordinal = 1)
    @Symbol("email")
    public static final class DescriptorImpl extends ChannelDescriptor {
        @NonNull
        @Override
        public String getDisplayName() {
            return Messages.EmailChannel_DisplayName();
        }

        @POST
        public FormValidation doCheckRecipients(@AncestorInPath Item item, @QueryParameter String value) {
            return Forms.check(item, new EmailChannel(null, value)::validate);
        }

        @POST
        public FormValidation doTest(@AncestorInPath Item item, @QueryParameter String recipients)
                throws InterruptedException {
            return test(item, new EmailChannel(null, recipients));
        }
    }
}
