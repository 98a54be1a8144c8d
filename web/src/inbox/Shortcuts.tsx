import { Group, Kbd, Modal, Stack, Text } from "@mantine/core";

const shortcuts = {
  "Next task": ["J", "↓"],
  "Previous task": ["K", "↑"],
  "Open the task": ["Enter"],
  "Select the task": ["X"],
  "Act on the task, or on those selected": ["A"],
  "Clear the selection": ["Esc"],
  Search: ["/"],
  "This list": ["?"],
};

export default function Shortcuts({ onClose }: { onClose: () => void }) {
  return (
    <Modal opened onClose={onClose} title="Keyboard shortcuts">
      <Stack gap="xs">
        {Object.entries(shortcuts).map(([what, keys]) => (
          <Group key={what} gap={6}>
            <Text size="sm" flex={1}>
              {what}
            </Text>
            {keys.map((key) => (
              <Kbd key={key}>{key}</Kbd>
            ))}
          </Group>
        ))}
      </Stack>
    </Modal>
  );
}
