import { setMessages } from "../common/messages";
import { MESSAGES } from "./fixtures";

setMessages(MESSAGES);
