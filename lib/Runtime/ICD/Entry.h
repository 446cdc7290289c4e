// What all entry points share. Each runs its body through with(), which finds
// the object of its first handle and turns exceptions into error codes.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef SPIRV_BRIDGE_RUNTIME_ICD_ENTRY_H
#define SPIRV_BRIDGE_RUNTIME_ICD_ENTRY_H

#include "ICD/Objects.h"

namespace spirv_bridge::icd {

/// The cause is empty where programs expect the error, as when they probe for a
/// query.
struct Refusal {
  cl_int Code;
  std::string Cause;
};
[[noreturn]] void refuse(cl_int Code, std::string_view Cause = {});
inline void require(bool Holds, cl_int Code, const char *Cause) {
  if (!Holds)
    refuse(Code, Cause);
}

/// The code and the cause of the exception that is being handled.
Refusal caught();
/// Prints a line, if the user has asked for the causes of errors.
void tell(const std::string &Message);
/// Tells the user, and the context if there is one, of the exception that is
/// being handled. Returns its code.
cl_int report(const char *Function, const Context *In) noexcept;

[[noreturn]] void refuseHandle(cl_int Code, const char *Type,
                               const void *Handle);
template <class T> Ref<T> find(const void *Handle, cl_int Code = T::Invalid) {
  Ref<T> Found = Ref<T>::find(Handle);
  if (!Found)
    refuseHandle(Code, T::HandleName, Handle);
  return Found;
}

/// Also refuses an object of another context.
template <class T>
Ref<T> findIn(const Ref<Context> &Home, const void *Handle,
              cl_int Code = T::Invalid) {
  Ref<T> Found = find<T>(Handle, Code);
  if (Found->Home.get() != Home.get())
    refuse(CL_INVALID_CONTEXT,
           std::string("the ") + T::HandleName + " is of another context");
  return Found;
}

template <class T> const Context *contextOf(const T *Object) {
  if constexpr (std::is_same_v<T, Context>)
    return Object;
  else if constexpr (requires { Object->Home.get(); })
    return Object ? Object->Home.get() : nullptr;
  else
    return nullptr;
}

template <class T, class Action>
cl_int with(typename T::Handle Handle, const Action &Body,
            const char *Function = __builtin_FUNCTION()) {
  Ref<T> Object;
  try {
    Object = find<T>(Handle);
    Body(*Object);
    return CL_SUCCESS;
  } catch (...) {
    return report(Function, contextOf(Object.get()));
  }
}

/// For a function that returns a handle or a pointer.
template <class T, class Action>
auto with(typename T::Handle Handle, cl_int *Status, const Action &Body,
          const char *Function = __builtin_FUNCTION()) {
  std::invoke_result_t<Action, T &> Result = nullptr;
  const cl_int Code =
      with<T>(Handle, [&](T &Object) { Result = Body(Object); }, Function);
  if (Status)
    *Status = Code;
  return Result;
}

template <class T>
cl_int retain(typename T::Handle Handle,
              const char *Function = __builtin_FUNCTION()) {
  return with<T>(Handle, [](T &Object) { Ref(Object).publish(); }, Function);
}

template <class T>
cl_int release(typename T::Handle Handle,
               const char *Function = __builtin_FUNCTION()) {
  return with<T>(
      Handle,
      [](T &Object) {
        require(bool(Ref<T>::reclaim(Object)), T::Invalid,
                "it has been released more often than it was retained");
      },
      Function);
}

/// The last three parameters of a clGet...Info function.
struct Answer {
  size_t Room;
  void *Value;
  size_t *Size;

  void bytes(const void *Start, size_t Count) const;
  template <class T> void as(std::type_identity_t<T> Given) const {
    bytes(&Given, sizeof Given);
  }
  void text(const std::string &Given) const {
    bytes(Given.c_str(), Given.size() + 1);
  }
  template <class Range> void list(const Range &Given) const {
    bytes(std::data(Given), std::span(Given).size_bytes());
  }
  template <class T> void handle(const T *Object) const {
    as<typename T::Handle>(handleOf(Object));
  }
  template <class T> void referenceCount(const T &Object) const {
    as<cl_uint>(slotOf(Object).Retains);
  }
  void handles(const DeviceList &Devices) const;
  [[noreturn]] static void unknown() { refuse(CL_INVALID_VALUE); }
};

/// Calls `Take` with each name and value of a list that ends with 0, and
/// returns a copy of the list. A name may not repeat.
template <class T, class Action>
std::vector<T> readProperties(const T *List, cl_int IfRepeated,
                              const Action &Take) {
  if (!List)
    return {};
  size_t End = 0;
  for (; List[End] != 0; End += 2) {
    for (size_t Earlier = 0; Earlier < End; Earlier += 2)
      require(List[Earlier] != List[End], IfRepeated,
              "a property is given twice");
    Take(List[End], List[End + 1]);
  }
  return {List, List + End + 1};
}

/// A count and a pointer, which have to be both zero or neither.
template <class T>
std::span<const T> listOf(cl_uint Count, const T *Items,
                          cl_int Code = CL_INVALID_VALUE) {
  require((Count == 0) == !Items, Code,
          "a list is null but has a length, or has none but is not null");
  return {Items, Count};
}

/// The answer of clGetDeviceIDs and its like.
template <class T>
void giveHandles(const std::vector<T *> &Objects, cl_uint Room,
                 typename T::Handle *Handles, cl_uint *Count) {
  for (size_t Index = 0; Handles && Index < Room && Index < Objects.size();
       ++Index)
    Handles[Index] = handleOf(Objects[Index]);
  if (Count)
    *Count = Objects.size();
}

} // namespace spirv_bridge::icd

#endif // SPIRV_BRIDGE_RUNTIME_ICD_ENTRY_H
